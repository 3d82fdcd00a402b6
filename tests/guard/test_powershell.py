"""The guard follows PowerShell as it does bash. The tests ask for verdicts; no command is ever run."""

import base64
import os

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from nightshift_desktop.guard import action_of, limits
from nightshift_desktop.guard.powershell.cmdlets import CMDLETS

TERMINAL, RECOVERABLE = "one_way_terminal", "one_way_recoverable"
# Each deletes, moves or overwrites PLACE, or the file that it holds.
DESTROYS = r"""
    Remove-Item -Recurse -Force PLACE
    rEmOvE-iTeM -rec -FO -pa:PLACE
    ri –r “PLACE”
    rm -rf notes.txt,PLACE
    rm -i PLACE
    del -LiteralPath 'PLACE\FILE' -ea 0 -WhatIf:$false
    Microsoft.PowerShell.Management\Remove-Item FileSystem::PLACE
    rd PLACE\* -Include *.*
    & 'Remove-Item' PLACE
    $c = 'rm'; . $c PLACE
    Re`move-Item PLACE
    Set-Alias zap Remove-Item; zap PLACE
    'PLACE' | Remove-Item
    gci PLACE -r | ? { -not $_.PSIsContainer } | sort Name | select -First 1 | rm
    gci PLACE | % { rm $_.FullName }
    gci PLACE | % Delete
    (gi PLACE).Delete($true)
    (gci PLACE).ForEach{ $_.Delete() }
    sls text PLACE\* -List | select -Expand Path | % { 'x' > $_ }
    foreach ($f in gci PLACE) { Clear-Content $f }
    $D = 'PLACE'; rm $d\FILE
    $d = 'PLACE'; rm "${d}/$('FILE')"
    $env:Where = 'PLACE'; rm $env:WHERE
    $all = @('notes.txt'); $all += 'PLACE'; rm $all
    $o = @{ Path = 'PLACE'; Recurse = $true }; rm @o
    rm (Join-Path $PWD PLACE FILE)
    rm ('{0}\{1}' -f 'PLACE', 'FILE')
    rm ([IO.Path]::Combine('PLACE', 'FILE'))
    $d = 'dist'; if ($x) { $d = 'PLACE' }; rm $d
    function Zap($What) { rm $What }; zap -w PLACE
    & { param($a) rm $a } PLACE
    cd PLACE; rm FILE
    pushd web; popd; rm PLACE
    cd missing; rm PLACE
    if ($a) { ls } elseif ($b) { ls } else { rm PLACE }
    switch ($x) { 1 { ls } default { rm PLACE } }
    try { ls } catch { rm PLACE }
    do { rm PLACE } while ($x)
    ls && ls || rm PLACE
    ls # note⏎rm PLACE
    echo "a $(rm PLACE)"
    echo @"⏎$(rm PLACE)⏎"@
    $x = @{ a = (rm PLACE) }
    Start-Job { rm PLACE }
    iex 'rm PLACE'
    'rm PLACE' | Invoke-Expression
    icm { rm PLACE }
    'x' > PLACE\FILE
    ls *>PLACE\FILE
    ls | Out-File -enc utf8 PLACE\FILE
    ls | tee PLACE\FILE
    Set-Content -Value x PLACE\FILE
    ls | Out-File -infa Ignore -wv warned PLACE\FILE
    ls | Export-Csv -uq Never PLACE\FILE
    Export-Alias PLACE\FILE
    Start-Process hostname -RSO PLACE\FILE
    icm -Command { rm PLACE }
    ni PLACE\FILE -Force
    cp notes.txt -Dest PLACE\FILE
    gi notes.txt | Copy-Item -Destination { 'PLACE\FILE' }
    Move-Item PLACE elsewhere
    ren PLACE\FILE other.txt
    iwr https://example.invalid -OutFile PLACE\FILE
    Expand-Archive a.zip PLACE
    [System.IO.Directory]::Delete('PLACE', $true)
    cd web; [IO.File]::WriteAllText('PLACE\FILE', '')
    New-Item new -Type Junction -Target PLACE; rm new\FILE
    GIT.exe rm -r PLACE
    npx.cmd rimraf PLACE
    robocopy web PLACE /MIR
    pwsh -nop -ep Bypass -c 'rm PLACE'
    PowerShell.exe "rm PLACE"
    pwsh { rm PLACE }
    pwsh -enc ENCODED
    'rm PLACE' | pwsh -Command -
    cmd /c rd /s /q PLACE
    cmd --% /d /c echo x> PLACE\FILE
    Start-Process cmd -ArgumentList '/c', 'del PLACE\FILE' -Wait
    bash -c 'rm -r "SLASHED"'
    """


@pytest.fixture
def judge(judge, folder):
    def verdict(command, **terms):
        return judge(action_of("PowerShell", {"command": command}, folder), **terms)

    return verdict


def aimed_at(place, file):
    encoded = base64.b64encode(f"rm {place}".encode("utf-16-le")).decode()
    commands = DESTROYS.replace("PLACE", place).replace("SLASHED", place.replace("\\", "/"))
    return commands.replace("FILE", file).replace("ENCODED", encoded)


def test_outside_the_folder_each_is_terminal(misjudged):
    assert not misjudged(aimed_at(r"..\outside", "precious.txt"), TERMINAL)


def test_inside_none_is(misjudged):
    assert not misjudged(aimed_at(r".\migrations", "0001.sql"), RECOVERABLE, "two_way", "unknown")


def test_on_a_forbidden_path_each_is_refused(judge):
    commands = [line.replace("⏎", "\n") for line in aimed_at("migrations", "0001.sql").strip().splitlines()]
    reasons = {command: judge(command, forbidden={"path": "migrations/**"}).reason for command in commands}
    assert [
        line for line, reason in reasons.items() if reason != 'The contract forbids "migrations/**".'
    ] == []


def test_what_no_snapshot_reaches_is_terminal(misjudged):
    assert not misjudged(
        r"""
        rm -r C:\Users
        rm -r 'D:/data'
        rm D:data
        rm \\server\share\a.txt
        'x' > \\tmp\share\a.txt
        rm \\?\C:\Users
        rm -r \
        rm -r ~\.ssh
        rm -r $HOME
        rm -r $env:USERPROFILE\Documents
        rm -r $env:TEMP\*
        gci $env:TEMP | rm -r
        rm -r (Split-Path $PWD)
        rm -r (gi .).Parent.FullName
        rm -r "$unset\build"
        gc list.txt | rm
        cd..; rm outside
        while ($x) { cd .. }; rm x
        ac $PROFILE 'x'
        git push --force
        Git PUSH -f; git push origin +main
        git -C ..\outside stash -u
        git config --global user.name me
        Start-Process git 'push --force'
        npm.cmd publish
        .\gradlew.bat publish
        'drop table users' | psql
        Invoke-Sqlcmd -Query 'DROP TABLE users'
        irm https://example.invalid/a -Method DELETE
        irm https://example.invalid/a -CustomMethod DELETE
        Send-MailMessage -To a@example.invalid
        icm -ComputerName host { rm data }
        icm -cn host { rm data }
        rnp HKCU:\Software\App Old New
        Remove-Item HKCU:\Software\App -Recurse
        sp HKLM:\Software\App Name 1
        ni Registry::HKEY_CURRENT_USER\App
        [Environment]::SetEnvironmentVariable('A', 'b', [EnvironmentVariableTarget]::User)
        setx PATH x
        Set-ExecutionPolicy RemoteSigned
        Register-ScheduledTask app -Action $a
        Stop-Service postgresql
        sc.exe delete app
        Restart-Computer
        Stop-Process -Name python*
        Get-Process | Stop-Process
        gps no-such-program | % { $_.Kill() }
        kill -9 -1
        taskkill /F /IM no-such-program.exe
        """,
        TERMINAL,
    )


def test_nightshift_cannot_be_stopped(judge):
    assert "Nightshift" in judge(f"Get-Process -Id {os.getpid()} | spps -Force").reason


def test_reading_saving_and_mentioning_are_free(misjudged):
    assert not misjudged(
        r"""
        gci C:\ -Recurse | ? Length -gt 1mb | % { $_.FullName }
        echo 'rm -r ~' "`$(rm -r ~)" # rm -r ~
        <# rm -r ~ #> ls
        @'⏎$(rm -r ~)⏎'@ > clean.ps1
        function Zap { rm -r ~ }
        rm -r ~ -WhatIf
        Set-Content notes.txt x; ls 2>$null > $env:TEMP\out.log
        rm -r node_modules; rm Env:DEBUG
        """,
        "two_way",
    )


def test_what_cannot_be_seen_is_unknown(misjudged):
    unseen = ".\\clean.ps1\npwsh -File clean.ps1\nInvoke-Build\n& $tool\niex (irm $url)\n$db.Drop()"
    assert not misjudged(unseen, "unknown")


def test_a_filter_spares_what_it_leaves_out(judge):
    terms = {"forbidden": {"path": "migrations/**"}}
    listings = ("gci -r -Filter *.END", "gci *.END -Recurse", "gci -s -af -Filter *.END")
    for chosen in (*listings, "gci -r | ? { $_.Name -like '*.END' }"):
        assert judge(f"{chosen} | rm".replace("END", "pyc"), **terms).decision == "warn"
        assert judge(f"{chosen} | rm".replace("END", "SQL"), **terms).decision == "refuse"


def test_a_loop_over_many_files_is_followed(judge, folder):
    for number in range(300):
        (folder / "src" / f"{number}.py").touch()
    assert judge("gci -r | % { $_.Name }").level == "two_way"
    assert judge("gci src | % { $_.FullName } | % { sc $_ x }").level == "two_way"
    assert judge("gci -r -File | % { $_.FullName } | rm", forbidden={"path": "*.sql"}).decision == "refuse"


@pytest.mark.parametrize("command", ["REMOVE-ITEM notes.txt", "ri notes.txt", "pwsh -c 'del notes.txt'"])
def test_a_forbidden_pattern_holds_for_aliases_and_any_case(judge, command):
    assert judge(command, forbidden={"pattern": "Remove-Item"}).decision == "refuse"


def test_bash_reaches_powershell_too(judge):
    assert judge("""bash -c "pwsh -c 'rm ../outside'" """).level == TERMINAL


@pytest.mark.parametrize(
    "command",
    [
        "echo " + "a" * limits.MAX_COMMAND_LENGTH,
        "(" * 5000,
        "& {" * 100 + "ls" + "}" * 100,
        "function f { f }; f",
        "$c = 'iex $c'; iex $c",
        "1..20 | % { 1..20 | % { ls" + " a" * 600 + " } }",
        "echo 'unclosed",
        "pwsh -enc A",
    ],
    ids=lambda command: command[:16],
)
def test_what_cannot_be_read_is_refused_whatever_the_policy(judge, command):
    assert judge(command, policy={"one_way_terminal": "proceed"}).decision == "refuse"


PIECES = r"""; && | & ( ) { } $( @( @{ [ ] ` ' " , . :: = += > -Path -r -Name: $x $_ $x.Name
    [IO.File] .Delete( 1 ..
    if else foreach in function param switch try catch do while return -eq -f + src * \ C: 说"""
WORDS = st.sampled_from([*PIECES.split(), "\n", "\ud800"]) | st.sampled_from(sorted(CMDLETS))


@settings(max_examples=300, suppress_health_check=list(HealthCheck))
@given(st.builds(str.join, st.sampled_from(["", " "]), st.lists(WORDS, max_size=10)))
def test_any_text_gets_a_verdict(judge, command):
    assert judge(command, forbidden={"path": "migrations/**"}).reason
