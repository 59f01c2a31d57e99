# The .deb and the .rpm. Sources are relative to an unpacked archive.
#
# They have no git-remote-gitopia: that name may be another package's.
name: gcc-toolkit
version: ${GCC_VERSION}
arch: ${ARCH}
section: vcs
license: MIT
maintainer: The gcc-toolkit maintainers
description: |-
  Memory for coding agents that lives with the git repository
  Provides git gcc, gh gcc and git gitopia, each also an MCP server.
  /usr/share/doc/gcc-toolkit/docs/installing.md says how to register gh gcc
  with gh, and how to let git use gitopia:// remotes.
suggests: [gh]
overrides:
  deb:
    depends: ["git (>= 1:2.31)"]
  rpm:
    depends: ["git-core >= 2.31"]
rpm:
  buildhost: localhost
contents:
  - {src: bin/*, dst: /usr/bin/}
  - {src: man/*, dst: /usr/share/man/man1/}
  - {src: completions/bash/*, dst: /usr/share/bash-completion/completions/}
  - {src: completions/fish/*, dst: /usr/share/fish/vendor_completions.d/}
  - {src: completions/*.fish, dst: /usr/share/fish/vendor_conf.d/}
  - {src: completions/zsh/*, dst: /usr/share/zsh/vendor-completions/, packager: deb}
  - {src: completions/zsh/*, dst: /usr/share/zsh/site-functions/, packager: rpm}
  - {type: dir, dst: /usr/share/gcc-toolkit}
  - {type: dir, dst: /usr/share/gcc-toolkit/gh-gcc}
  - {type: symlink, src: ../../../bin/gh-gcc, dst: /usr/share/gcc-toolkit/gh-gcc/gh-gcc}
  - {type: dir, dst: /usr/share/doc/gcc-toolkit}
  - {type: tree, src: docs, dst: /usr/share/doc/gcc-toolkit/docs}
  - {src: "*.md", dst: /usr/share/doc/gcc-toolkit/}
  - {src: LICENSE, dst: /usr/share/doc/gcc-toolkit/copyright}
  - {src: NOTICES, dst: /usr/share/doc/gcc-toolkit/NOTICES}
