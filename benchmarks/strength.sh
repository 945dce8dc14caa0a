#!/bin/sh
# The figures in docs/bots.md. The weights were fitted on other deals.
set -e
arena() {
    printf '\n$ gin-rummy arena %s\n' "$*"
    gin-rummy arena "$@"
}

arena expert simple --rules tournament --games 4000
arena medium easy --games 2000
arena expert medium --games 2000
for preset in championship oklahoma straight; do
    arena expert medium --rules $preset --games 1000
done
arena expert medium medium --games 600
arena expert medium medium medium --games 600
arena expert expert expert --games 90
arena expert expert expert expert --games 80
arena easy easy easy easy --games 200
for turns in 0 2 3 4 5 6 8 1000; do
    arena expert expert@$turns --games 2000
done
