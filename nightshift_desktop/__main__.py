import sys

from nightshift_desktop.sandbox import listeners

# A frozen build has no interpreter with which to run that script before each sandboxed command.
if sys.argv[1:2] == [listeners.COMMAND]:
    listeners.hand_out(*sys.argv[2:])
else:
    from nightshift_desktop.cli import main

    main()
