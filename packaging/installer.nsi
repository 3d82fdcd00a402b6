; Nightshift's installer for one user of Windows. windows_installer.py gives it FILES, OUTPUT and the rest.
!ifdef AMD64
    Target amd64-unicode
!else
    Target x86-unicode
!endif
ManifestDPIAware true
RequestExecutionLevel user

!include LogicLib.nsh
!include MUI2.nsh

!ifdef UNCOMPRESSED
    SetCompress off
!else
    SetCompressor /SOLID lzma
!endif

!define LISTING "Software\Microsoft\Windows\CurrentVersion\Uninstall\Nightshift"
!define AT_LOGIN "Software\Microsoft\Windows\CurrentVersion\Run"
; The folder is on PATH, where a plain uninstall.exe would be a trap.
!define REMOVER "uninstall-nightshift.exe"

Name "Nightshift"
BrandingText "Nightshift ${VERSION}"
OutFile "${OUTPUT}"
InstallDir "$LOCALAPPDATA\Programs\Nightshift"
InstallDirRegKey HKCU "${LISTING}" "InstallLocation"

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_WELCOMEPAGE_TEXT "$(Welcome)"
!define MUI_FINISHPAGE_TEXT "$(Finished)"
!define MUI_FINISHPAGE_RUN "$INSTDIR\nightshiftw.exe"
!define MUI_UNCONFIRMPAGE_TEXT_TOP "$(DataStays)"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE SimpChinese

LangString Welcome ${LANG_ENGLISH} "This installs Nightshift for you alone, adds it to the Start menu, and puts the nightshift command on your PATH.$\n$\nIf Nightshift is running, it quits first. Its tasks go on at the next start."
LangString Welcome ${LANG_SIMPCHINESE} "这将只为你安装 Nightshift，把它加入开始菜单，并把 nightshift 命令加入你的 PATH。$\n$\n如果 Nightshift 正在运行，它会先退出。任务会在下次启动时继续。"
LangString Finished ${LANG_ENGLISH} "Nightshift is in the Start menu. To use the nightshift command, open a new terminal."
LangString Finished ${LANG_SIMPCHINESE} "Nightshift 已加入开始菜单。要使用 nightshift 命令，请打开一个新的终端。"
LangString DataStays ${LANG_ENGLISH} "This removes the program. Your settings, keys, tasks and snapshots stay."
LangString DataStays ${LANG_SIMPCHINESE} "这将删除程序。你的设置、密钥、任务和快照会保留。"
LangString StillRunning ${LANG_ENGLISH} "Nightshift is still running. Quit it, and any nightshift command, and then try again."
LangString StillRunning ${LANG_SIMPCHINESE} "Nightshift 仍在运行。请退出它以及所有 nightshift 命令，然后重试。"
LangString NotOnPath ${LANG_ENGLISH} "Your PATH could not be changed. To use the nightshift command, add $INSTDIR to it."
LangString NotOnPath ${LANG_SIMPCHINESE} "无法修改 PATH。要使用 nightshift 命令，请把 $INSTDIR 加入其中。"

; Runs the installed command with no console, and leaves its exit code in $0.
!macro Nightshift arguments
    nsExec::ExecToLog '"$INSTDIR\nightshift.exe" ${arguments}'
    Pop $0
!macroend

; A program that runs cannot be opened for writing.
!macro WaitUntilUnused program
    ${DoWhile} ${FileExists} "$INSTDIR\${program}"
        ClearErrors
        FileOpen $0 "$INSTDIR\${program}" a
        ${IfNot} ${Errors}
            FileClose $0
            ${Break}
        ${EndIf}
        ${IfNot} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "$(StillRunning)" /SD IDCANCEL IDRETRY`
            Abort "$(StillRunning)"
        ${EndIf}
    ${Loop}
!macroend

!macro QuitNightshift
    ${If} ${FileExists} "$INSTDIR\nightshift.exe"
        !insertmacro Nightshift "quit"
    ${EndIf}
    !insertmacro WaitUntilUnused "nightshiftw.exe"
    !insertmacro WaitUntilUnused "nightshift.exe"
!macroend

; Only what the installer put there: the folder may hold other files.
!macro DeleteProgram
    ${If} ${FileExists} "$INSTDIR\_internal\nightshift_desktop\*.*"
        RMDir /r "$INSTDIR\_internal"
    ${EndIf}
    Delete "$INSTDIR\nightshift.exe"
    Delete "$INSTDIR\nightshiftw.exe"
!macroend

Section
    !insertmacro QuitNightshift
    !insertmacro DeleteProgram
    SetOutPath "$INSTDIR"
    File /r "${FILES}"
    WriteUninstaller "$INSTDIR\${REMOVER}"
    CreateShortcut "$SMPROGRAMS\Nightshift.lnk" "$INSTDIR\nightshiftw.exe"

    WriteRegStr HKCU "${LISTING}" "DisplayName" "Nightshift"
    WriteRegStr HKCU "${LISTING}" "DisplayVersion" "${VERSION}"
    WriteRegStr HKCU "${LISTING}" "DisplayIcon" "$INSTDIR\nightshiftw.exe"
    WriteRegStr HKCU "${LISTING}" "InstallLocation" "$INSTDIR"
    WriteRegStr HKCU "${LISTING}" "UninstallString" '"$INSTDIR\${REMOVER}"'
    WriteRegStr HKCU "${LISTING}" "QuietUninstallString" '"$INSTDIR\${REMOVER}" /S'
    WriteRegDWORD HKCU "${LISTING}" "NoModify" 1
    WriteRegDWORD HKCU "${LISTING}" "NoRepair" 1
    SectionGetSize 0 $0
    WriteRegDWORD HKCU "${LISTING}" "EstimatedSize" $0

    ; NSIS cuts a string at 1,024 characters, and would ruin a long PATH.
    !insertmacro Nightshift "path add"
    ${If} $0 != 0
        MessageBox MB_ICONEXCLAMATION "$(NotOnPath)" /SD IDOK
    ${EndIf}
SectionEnd

Section Uninstall
    !insertmacro QuitNightshift
    !insertmacro Nightshift "path remove"

    ; Another copy of Nightshift may be the one that starts at login.
    ReadRegStr $0 HKCU "${AT_LOGIN}" "Nightshift"
    StrLen $1 '"$INSTDIR\'
    StrCpy $0 $0 $1
    ${If} $0 == '"$INSTDIR\'
        DeleteRegValue HKCU "${AT_LOGIN}" "Nightshift"
    ${EndIf}

    Delete "$SMPROGRAMS\Nightshift.lnk"
    !insertmacro DeleteProgram
    Delete "$INSTDIR\${REMOVER}"
    RMDir "$INSTDIR"
    DeleteRegKey HKCU "${LISTING}"
SectionEnd
