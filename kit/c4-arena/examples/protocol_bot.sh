#!/bin/sh
# A bot in any language: `c4 match cmd:./protocol_bot.sh random`. This one plays the leftmost open column.
echo ready
while read -r word size _milliseconds moves _; do
    [ "$word" = go ] || continue
    for column in 1 2 3 4 5 6 7 8 9 a; do
        discs=$(printf %s "$moves" | tr -cd "$column")
        [ "${#discs}" -lt "${size#*x}" ] && break
    done
    echo "move $((0x$column))"
done
