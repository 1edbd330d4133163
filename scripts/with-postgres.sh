#!/usr/bin/env bash
# Runs a command with VARYA_TEST_POSTGRES_URL naming a throwaway PostgreSQL on loopback.
set -euo pipefail

bin=$(find /usr/lib/postgresql -maxdepth 2 -name bin | sort -V | tail -n 1)
folder=$(mktemp -d)
port=$(node -e "const s = net.createServer().listen(0, '127.0.0.1', () => { console.log(String(s.address().port)); s.close(); })")

# PostgreSQL refuses to run as root.
postgres() {
  if [[ $EUID == 0 ]]; then (cd "$folder" && runuser -u postgres -- "$bin/$1" "${@:2}"); else "$bin/$1" "${@:2}"; fi
}
[[ $EUID != 0 ]] || chown postgres "$folder"
trap 'postgres pg_ctl -D "$folder/data" -m immediate stop >/dev/null || true; rm -rf "$folder"' EXIT

postgres initdb -D "$folder/data" -U varya -A trust -E UTF8 --locale=C.UTF-8 >/dev/null
postgres pg_ctl -D "$folder/data" -l "$folder/log" -o "-h 127.0.0.1 -p $port -k $folder -c fsync=off" -w start >/dev/null
VARYA_TEST_POSTGRES_URL="postgres://varya@127.0.0.1:$port/postgres" "$@"
