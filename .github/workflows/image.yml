# Builds the server's image, pushes it and signs it, for a release or a nightly.
name: Image

on:
  workflow_call:
    inputs:
      tags:
        description: The image's tags, as docker/metadata-action takes them
        required: true
        type: string

jobs:
  image:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      packages: write
      id-token: write # to sign
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
          persist-credentials: false
      - id: source
        run: |
          echo "version=$(scripts/version)" >>"$GITHUB_OUTPUT"
          echo "image=ghcr.io/${GITHUB_REPOSITORY,,}" >>"$GITHUB_OUTPUT"
      - id: names
        uses: docker/metadata-action@v5
        with:
          images: ${{ steps.source.outputs.image }}
          tags: ${{ inputs.tags }}
      - uses: docker/setup-qemu-action@v3
      - uses: docker/setup-buildx-action@v3
      - uses: sigstore/cosign-installer@v4.1.2
      - uses: docker/login-action@v3
        with:
          registry: ghcr.io
          username: ${{ github.actor }}
          password: ${{ github.token }}
      - id: build
        uses: docker/build-push-action@v6
        with:
          context: .
          file: scripts/container/Dockerfile
          target: server
          build-args: GCC_VERSION=${{ steps.source.outputs.version }}
          platforms: linux/amd64,linux/arm64
          tags: ${{ steps.names.outputs.tags }}
          labels: ${{ steps.names.outputs.labels }}
          sbom: true
          push: true
      - run: cosign sign --yes "$IMAGE"
        env:
          IMAGE: ${{ steps.source.outputs.image }}@${{ steps.build.outputs.digest }}
