# shellcheck shell=bash
# Installs the programs that the checks need and this machine lacks, and puts them on PATH. Source it.

tools=${XDG_CACHE_HOME:-$HOME/.cache}/tfpx-ci
PATH=$PATH:$tools/bin

# Each is PROGRAM:PACKAGE.
packages=()
for tool in terraform:terraform=1.11 tofu:opentofu=1.11 pre-commit:pre-commit=4.7 \
  actionlint:actionlint=1.7 shellcheck:shellcheck=0.11 weed:seaweedfs=4.18 terragrunt:terragrunt=1.0; do
  command -v "${tool%%:*}" >/dev/null || packages+=("${tool#*:}")
done
if ((${#packages[@]} > 0)); then
  if [[ -d $tools/conda-meta ]]; then action=install; else action=create; fi
  micromamba "$action" --yes --quiet --prefix "$tools" --channel conda-forge "${packages[@]}"
fi

# The providers that the shipped recipes are tested with, as a filesystem mirror. A prefix holds one release of each.
for provider in random=3.1.0 random=3.6.3 null=3.2.4; do
  [[ -d $tools/providers/registry.terraform.io/hashicorp/${provider/=//} ]] && continue
  prefix=$(mktemp -d)
  micromamba create --yes --quiet --no-deps --prefix "$prefix/env" --channel conda-forge "terraform-provider-$provider"
  mkdir -p "$tools/providers"
  cp -R "$prefix/env/plugins/." "$tools/providers"
  rm -r "$prefix"
done

packages=()
compgen -G '/usr/lib/postgresql/*/bin/initdb' >/dev/null || packages+=(postgresql)
for tool in git openssl zsh; do
  command -v "$tool" >/dev/null || packages+=("$tool")
done
if ((${#packages[@]} > 0)); then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${packages[@]}"
fi

# Debian keeps the server's programs off PATH.
for folder in /usr/lib/postgresql/*/bin; do PATH=$folder:$PATH; done
export PATH
