#!/usr/bin/env bash
# Runs a command with VARYA_TEST_POSTGRES_URL naming a throwaway PostgreSQL on loopback, and
# VARYA_TEST_POSTGRES_CRASH a program that stops it with no checkpoint and starts it again.
set -euo pipefail

bin=$(find /usr/lib/postgresql -maxdepth 2 -name bin | sort -V | tail -n 1)
folder=$(mktemp -d)
port=$(node "$(dirname "$0")/free-ports.js")

# PostgreSQL refuses to run as root.
postgres() {
  if [[ $EUID == 0 ]]; then (cd "$folder" && runuser -u postgres -- "$bin/$1" "${@:2}"); else "$bin/$1" "${@:2}"; fi
}
[[ $EUID != 0 ]] || chown postgres "$folder"
trap 'postgres pg_ctl -D "$folder/data" -m immediate stop >/dev/null || true; rm -rf "$folder"' EXIT

postgres initdb -D "$folder/data" -U varya -A trust -E UTF8 --locale=C.UTF-8 --no-sync >/dev/null
postgres pg_ctl -D "$folder/data" -l "$folder/log" -o "-h 127.0.0.1 -p $port -k $folder -c fsync=off" -w start >/dev/null
{
  echo '#!/usr/bin/env bash'
  declare -p bin folder
  declare -f postgres
  echo 'postgres pg_ctl -D "$folder/data" -l "$folder/log" -m immediate -w restart >/dev/null'
} >"$folder/crash"
chmod +x "$folder/crash"
VARYA_TEST_POSTGRES_URL="postgres://varya@127.0.0.1:$port/postgres" VARYA_TEST_POSTGRES_CRASH="$folder/crash" "$@"
