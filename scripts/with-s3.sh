#!/usr/bin/env bash
# Runs a command with VARYA_TEST_S3_URL naming a throwaway S3 server on loopback, with its keys and a bucket.
# The server is SeaweedFS. Debian has none, so without `weed` on the PATH it comes from conda-forge.
set -euo pipefail

installed=${XDG_CACHE_HOME:-$HOME/.cache}/varya-ci/seaweedfs
weed=$(command -v weed || echo "$installed/bin/weed")
[[ -x $weed ]] || micromamba create --quiet --yes --prefix "$installed" --channel conda-forge --override-channels seaweedfs

folder=$(mktemp -d)
read -ra ports < <(node "$(dirname "$0")/free-ports.js" 8)
flags=()
index=0
for part in s3 master volume filer; do
  flags+=("-$part.port=${ports[index]}" "-$part.port.grpc=${ports[index + 4]}")
  index=$((index + 1))
done
key=varya
secret=$(node -p 'crypto.randomUUID()')
cat >"$folder/s3.json" <<JSON
{ "identities": [{ "name": "varya", "actions": ["Admin", "Read", "List", "Write"],
  "credentials": [{ "accessKey": "$key", "secretKey": "$secret" }] }] }
JSON

# With no origin allowed by default, a bucket needs its own CORS rule, as on AWS.
(cd "$folder" && exec "$weed" server -s3 -dir=. -s3.config=s3.json -s3.allowedOrigins=http://nowhere.invalid \
  -ip=127.0.0.1 -ip.bind=127.0.0.1 -s3.ip.bind=127.0.0.1 -master.telemetry=false -s3.port.iceberg=0 \
  -master.volumeSizeLimitMB=256 -volume.max=200 "${flags[@]}" >log 2>&1) &
server=$!
trap 'kill -KILL $server; wait $server 2>/dev/null || true; rm -rf "$folder"' EXIT

bucket=http://127.0.0.1:${ports[0]}/varya
put() { curl --silent --fail --output /dev/null --noproxy '*' --max-time 20 --aws-sigv4 aws:amz:us-east-1:s3 --user "$key:$secret" \
  --header 'x-amz-content-sha256: UNSIGNED-PAYLOAD' --request PUT "$@"; }
until put "$bucket" || true; put "$bucket/ready" --data-binary yes; do
  ((SECONDS < 180)) || { cat "$folder/log" >&2; exit 1; }
  sleep 0.3
done
VARYA_TEST_S3_URL="http://$key:$secret@127.0.0.1:${ports[0]}/varya" "$@"
