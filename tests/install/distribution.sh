#!/usr/bin/env bash
# distribution.sh SUITE: runs ./dev demo and ./dev test on a fresh Debian or Ubuntu, such as trixie
# or noble, which debootstrap puts in build-SUITE. Needs root. It borrows this machine's CUDA Toolkit.
set -euo pipefail
root=$(realpath "$(dirname "$0")/../..")
suite=$1
system=$root/build-$suite
((EUID == 0)) || { echo "dev: debootstrap needs root; run this with sudo" >&2 && exit 1; }

if [[ ! -e $system/complete ]]; then
  mirror=deb.debian.org/debian components=main script=sid
  [[ $suite =~ ^(bookworm|trixie|forky|sid)$ ]] ||
    mirror=archive.ubuntu.com/ubuntu components=main,universe script=gutsy
  # Debian 12 lacks Ubuntu's signing key, so the first packages come over TLS. The rest are signed.
  debootstrap --variant=minbase --components=$components --include=ca-certificates,git \
    "$suite" "$system" "https://$mirror" $script >/dev/null
  sed -i s/https:/http:/ "$system/etc/apt/sources.list"
  touch "$system/complete"
fi

mkdir -p "$system"/{src,usr/local/cuda}
git -C "$root" ls-files -z | tar -C "$root" --null -T - -cf - | tar -C "$system/src" -xf -
cp /etc/{hosts,resolv.conf} "$system/etc/"
cp /etc/ssl/certs/ca-certificates.crt "$system/etc/host-certificates.crt"

# The mounts are private to this namespace, and go with it.
# shellcheck disable=SC2016
unshare --mount bash -ec '
  mount -t proc proc "$1/proc"
  mount --rbind /dev "$1/dev"
  [[ ! -d /usr/local/cuda ]] || mount --bind -o ro /usr/local/cuda "$1/usr/local/cuda"
  chroot "$1" env -i HOME=/root LANG=C.UTF-8 PATH=/usr/sbin:/usr/bin:/sbin:/bin \
    PIP_CERT=/etc/host-certificates.crt bash -ec "cd /src; ./dev test; ./dev demo"' - "$system"
echo "$suite: built, tested and used"
