"""Work on a branch: a private copy of the user's repository, and the way back into it.

Everything here blocks, and knows nothing of tasks or the database. At night only objects and Nightshift's
own refs are added to the user's repository. Only `landing` changes a branch or a file of theirs, and only
`publishing` pushes.
"""
