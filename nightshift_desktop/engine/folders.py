from nightshift_desktop._compat.runs import alone_in as alone_in
from nightshift_desktop.engine._workspaces.locks import FolderLock as FolderLock
from nightshift_desktop.engine._workspaces.paths import existing_folder as existing_folder
from nightshift_desktop.tasks._folders import overlap as overlap
