# Prints, for each script in a JSON list, whether it is valid and the words of its commands. It runs none.
using namespace System.Management.Automation.Language
param($ListFile)

function Get-Words($Element) {
    if ($Element -is [CommandParameterAst]) {
        "-$($Element.ParameterName)"
        if ($Element.Argument) { Get-Words $Element.Argument }
    }
    elseif ($Element -is [ArrayLiteralAst]) { $Element.Elements | ForEach-Object { Get-Words $_ } }
    elseif ($Element -is [StringConstantExpressionAst]) { $Element.Value }
    elseif ($Element -is [ConstantExpressionAst]) { $Element.Extent.Text }
    else { '?' }
}

$readings = foreach ($script in Get-Content -Raw $ListFile | ConvertFrom-Json) {
    $problems = $null
    $tree = [Parser]::ParseInput($script, [ref]$null, [ref]$problems)
    $commands = @()
    foreach ($command in $tree.FindAll({ $args[0] -is [CommandAst] }, $true)) {
        $words = @($command.CommandElements | ForEach-Object { Get-Words $_ })
        foreach ($redirect in $command.Redirections | Where-Object { $_ -is [FileRedirectionAst] }) {
            $words += $redirect.Append ? '>>' : '>'
            $words += Get-Words $redirect.Location
        }
        $commands += , $words
    }
    @{ valid = -not $problems; commands = $commands }
}
ConvertTo-Json $readings -Depth 5 -EscapeHandling EscapeNonAscii
