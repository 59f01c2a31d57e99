#!/bin/sh
# Says what is missing before a compose file can run, and changes nothing.
# Usage: scripts/container/check.sh [dev|prod|test]
set -u
cd "$(dirname "$0")" || exit 2
kind=${1:-dev}
case $kind in
dev | prod | test) ;;
*) echo "usage: $0 [dev|prod|test]" >&2 && exit 2 ;;
esac

status=0
# check WHAT MEND COMMAND...
check() {
	what=$1 mend=$2
	shift 2
	if output=$("$@" 2>&1); then
		echo "ok       $what"
		return
	fi
	echo "missing  $what: $mend"
	[ -z "$output" ] || printf '%s\n' "$output" | tail -n 2 | sed 's/^/         /'
	status=1
	return 1
}

compose() {
	if docker compose version >/dev/null 2>&1; then docker compose "$@"; else docker-compose "$@"; fi
}

# Compose mounts the key as it is, so user 10001 must be able to read it.
key=secrets/audit_signing_key
key_is_readable() { [ -n "$(find "$key" -user 10001 -o -perm -004)" ]; }
key_is_private() { [ -z "$(find secrets -prune -perm -001)" ] || [ -z "$(find "$key" -perm -004)" ]; }

check "a container engine" "install or start Docker" docker info --format '{{.ServerVersion}}'
check "the compose client" "install Docker Compose 2 or later" compose version &&
	check "valid settings" "see example.env" compose -f "compose.$kind.yaml" config --quiet
if [ "$kind" = prod ]; then
	check "a signing key" "write one to scripts/container/$key" grep -q '[^[:space:]]' "$key" &&
		check "a key that the server can read" "chmod 644 scripts/container/$key" key_is_readable &&
		check "a key that other users cannot read" "chmod 700 scripts/container/secrets" key_is_private
fi
exit $status
