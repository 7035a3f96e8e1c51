# Process 1 of a sandbox, which nothing inside can kill. It is given a marker, then three file descriptors:
# the agent's commands, and their output and errors. Its own requests come on standard input.
[ $$ = 1 ] || exit 1  # Anywhere else, /proc would list processes that are not the sandbox's.
marker=$1 commands=$2 output=$3 errors=$4

# The agent's shell. A command is sourced, so that its variables stay and a signal can make it return.
agent_loop='
trap "printf \"\\0%s exited\\0\" $0; printf \"\\0%s exited\\0\" $0 >&2" EXIT
trap "return 124 2>/dev/null" USR1
shopt -s expand_aliases
exec 7>&1 8>&2
while IFS= builtin read -r -d "" __command <&6; do
  builtin . /dev/fd/9 9<<<"$__command" </dev/null >&7 2>&8 6<&-
  { builtin printf "\\0%s %s\\0" "$0" "$?" >&7; builtin printf "\\0%s 0\\0" "$0" >&8; } 2>/dev/null
done'

start_shell() {
  bash -c "$agent_loop" "$marker" >&"$output" 2>&"$errors" 6<&"$commands" </dev/null &
  shell=$!
}

# Only builtins from here on, since no process can be started while a fork bomb holds the limit.
signal_all() {
  for process in /proc/[0-9]*; do
    case ${process#/proc/} in 1 | "$2") ;; *) kill "-$1" "${process#/proc/}" ;; esac
  done
}

# A stopped process keeps its place under the limit, so each round leaves less room for new ones.
freeze() { for _ in {1..20}; do signal_all STOP; done; }

stop_command() {
  freeze
  signal_all KILL "$shell"
  kill -USR1 "$shell"
  kill -CONT "$shell"
}

kill_everything() { freeze; signal_all KILL; wait; }

while IFS= read -r -d '' request; do
  eval "$request" </dev/null 2>/dev/null
  printf '\0%s %s\0' "$marker" "$?"
done
