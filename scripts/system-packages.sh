#!/bin/sh
# Install Pango, fonts and WordNet if that takes no password; otherwise name the one command.
# The argument is the Python that has WeasyPrint.

PYTHON=${1:-.venv/bin/python}
DEBIAN="libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0 wordnet-base
fonts-dejavu-core fonts-sil-charis fonts-inter"

has() { command -v "$1" >/dev/null 2>&1; }
pango_loads() { "$PYTHON" -c "import weasyprint" >/dev/null 2>&1; }

if has apt-get; then
    missing=$(for name in $DEBIAN; do
        dpkg -s "$name" 2>/dev/null | grep -q "ok installed" || printf '%s ' "$name"
    done)
    [ -z "$missing" ] && exit 0
    [ "$(id -u)" = 0 ] || as_root="sudo -n"
    echo "Installing $missing"
    $as_root sh -c "apt-get update -qq; DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends $missing" >/dev/null 2>&1 && exit 0
    cure="sudo apt-get install $missing"
elif pango_loads; then
    exit 0
elif has brew; then
    brew install pango && exit 0
    cure="brew install pango"
elif has dnf; then
    cure="sudo dnf install pango dejavu-serif-fonts"
elif has pacman; then
    cure="sudo pacman -S pango ttf-dejavu"
elif has apk; then
    cure="sudo apk add pango font-dejavu"
else
    cure="your system's command to install Pango"
fi

echo "To finish setting up, run: $cure" >&2
# Only Pango is essential: WordNet can be downloaded, and any font will print.
pango_loads
