# Usage: sh bwrap.sh BWRAP TEMPORARY CACHE SERVER_FILE ARGUMENTS_FROM_DSH...
# Runs dsh's own bubblewrap line with three changes: /tmp lasts from one command to the next,
# the package cache is writable, and the token of Nightshift's API cannot be read.
bwrap=$1 temporary=$2 cache=$3 server_file=$4
shift 4

options=yes skip=
for argument do
    shift
    if [ -n "$skip" ]; then
        skip=
    elif [ -n "$options" ] && [ "$argument" = --tmpfs ] && [ "$1" = /tmp ]; then
        set -- "$@" --bind "$temporary" /tmp
        # A home under /tmp must stay readable, for its git settings if nothing else.
        case $HOME in /tmp/?*) set -- "$@" --ro-bind-try "$HOME" "$HOME" ;; esac
        # So must a toolchain there, such as a venv, with what lies beside its bin, and a private
        # copy's repository, with the one whose objects it borrows.
        set -f
        IFS=:
        for folder in $PATH $PYTHONPATH $NIGHTSHIFT_REPOSITORIES; do
            case $folder in /tmp/?*/bin) folder=${folder%/bin} ;; esac
            case $folder in /tmp/?*) set -- "$@" --ro-bind-try "$folder" "$folder" ;; esac
        done
        # And the attachments, which lie beside the cache.
        attachments=${cache%/*}/attachments
        case $attachments in /tmp/?*) set -- "$@" --ro-bind-try "$attachments" "$attachments" ;; esac
        skip=yes
    elif [ -n "$options" ] && [ "$argument" = -- ]; then
        set -- "$@" --bind "$cache" "$cache"
        [ -f "$server_file" ] && set -- "$@" --ro-bind /dev/null "$server_file"
        set -- "$@" --
        options=
    else
        set -- "$@" "$argument"
    fi
done
exec "$bwrap" "$@"
