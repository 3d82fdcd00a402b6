from nightshift_desktop.cli import main

main()
