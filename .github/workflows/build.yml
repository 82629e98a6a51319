# Written by `tfconda ci`. Edit the matrix, or scripts/tfconda/workflow/build.yml.jinja, instead.
name: Build the matrix
run-name: Build ${{ inputs.tag || github.ref_name }}

on:
  workflow_dispatch:
    inputs:
      tag:
        description: A tag to build and publish. Without one, the branch is built and nothing is published.
        type: string
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  TARGET: ${{ (inputs.tag || github.ref_type == 'tag') && vars.TFCONDA_CHANNEL || '' }}
  TARGET_URL: ${{ vars.TFCONDA_CHANNEL_URL || vars.TFCONDA_CHANNEL }}
  AWS_ENDPOINT_URL: ${{ vars.AWS_ENDPOINT_URL }}
  AWS_DEFAULT_REGION: ${{ vars.AWS_DEFAULT_REGION || 'us-east-1' }}

jobs:
  # What a tag's run saves in GitHub's cache, no other tag can read. Every run can read the default branch's, so a tag
  # starts a run there, unless the tag's workflow is not the branch's.
  start:
    runs-on: ${{ vars.TFCONDA_RUNNER || 'ubuntu-24.04' }}
    timeout-minutes: 10
    permissions:
      actions: write
      contents: read
    outputs:
      builds: ${{ steps.hand-over.outputs.done != 'true' }}
      publishes: ${{ env.TARGET != '' }}
    steps:
      - id: hand-over
        name: Hand a tag over to the default branch
        if: github.event_name == 'push'
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
          BRANCH: ${{ github.event.repository.default_branch }}
        run: |
          version() { gh api --method GET "repos/$GH_REPO/contents/.github/workflows/build.yml" -f "ref=$1" --jq .sha; }
          if ours=$(version "$GITHUB_SHA") && [ "$ours" = "$(version "$BRANCH")" ] &&
            gh workflow run build.yml --ref "$BRANCH" -f "tag=$GITHUB_REF_NAME"; then
            echo "done=true" >> "$GITHUB_OUTPUT"
            echo "The build goes on in the run named \"Build $GITHUB_REF_NAME\" on $BRANCH." >> "$GITHUB_STEP_SUMMARY"
          fi

  tensorflow:
    name: ${{ matrix.title }}
    needs: start
    if: needs.start.outputs.builds == 'true'
    runs-on: ${{ vars.TFCONDA_RUNNER || 'ubuntu-24.04' }}
    timeout-minutes: 360
    strategy:
      fail-fast: false
      matrix:
        include:
          - title: CUDA 13.1 for 9.0
            name: tf2.14.1-cuda13.1-cudnn9.19.0.56-gcc13-clang18-x86-64-v3-sm90
            toolchain: tf2.14.1-cuda13.1-cudnn9.19.0.56-gcc13-clang18-x86-64-v3
            configs: >-
              .ci_support/linux_64_cuda_capabilities9.0cuda_compiler_version13.1cudnn9.19.0.56python3.13.yaml
              .ci_support/linux_64_cuda_capabilities9.0cuda_compiler_version13.1cudnn9.19.0.56python3.14.yaml
              .ci_support/linux_64_cuda_capabilities9.0cuda_compiler_version13.1cudnn9.19.0.56python3.12.yaml
              .ci_support/linux_64_cuda_capabilities9.0cuda_compiler_version13.1cudnn9.19.0.56python3.11.yaml
              .ci_support/linux_64_cuda_capabilities9.0cuda_compiler_version13.1cudnn9.19.0.56python3.10.yaml
          - title: CUDA 13.1 for 12.0
            name: tf2.14.1-cuda13.1-cudnn9.19.0.56-gcc13-clang18-x86-64-v3-sm120
            toolchain: tf2.14.1-cuda13.1-cudnn9.19.0.56-gcc13-clang18-x86-64-v3
            configs: >-
              .ci_support/linux_64_cuda_capabilities12.0cuda_compiler_version13.1cudnn9.19.0.56python3.13.yaml
              .ci_support/linux_64_cuda_capabilities12.0cuda_compiler_version13.1cudnn9.19.0.56python3.14.yaml
              .ci_support/linux_64_cuda_capabilities12.0cuda_compiler_version13.1cudnn9.19.0.56python3.12.yaml
              .ci_support/linux_64_cuda_capabilities12.0cuda_compiler_version13.1cudnn9.19.0.56python3.11.yaml
              .ci_support/linux_64_cuda_capabilities12.0cuda_compiler_version13.1cudnn9.19.0.56python3.10.yaml
          - title: CUDA 13.1 for 7.5, 8.0, 8.6, 8.9, 9.0, 10.0, 12.0
            name: tf2.14.1-cuda13.1-cudnn9.19.0.56-gcc13-clang18-x86-64-v3-sm75_80_86_89_90_100_120
            toolchain: tf2.14.1-cuda13.1-cudnn9.19.0.56-gcc13-clang18-x86-64-v3
            configs: >-
              .ci_support/linux_64_cuda_capabilities7.58.08.68.99.010.012.0cuda_compiler_version13.1cudnn9.19.0.56python3.13.yaml
              .ci_support/linux_64_cuda_capabilities7.58.08.68.99.010.012.0cuda_compiler_version13.1cudnn9.19.0.56python3.14.yaml
              .ci_support/linux_64_cuda_capabilities7.58.08.68.99.010.012.0cuda_compiler_version13.1cudnn9.19.0.56python3.12.yaml
              .ci_support/linux_64_cuda_capabilities7.58.08.68.99.010.012.0cuda_compiler_version13.1cudnn9.19.0.56python3.11.yaml
              .ci_support/linux_64_cuda_capabilities7.58.08.68.99.010.012.0cuda_compiler_version13.1cudnn9.19.0.56python3.10.yaml
          - title: CUDA 12.9 for 5.2
            name: tf2.14.1-cuda12.9-cudnn9.10.2.21-gcc13-clang18-x86-64-v3-sm52
            toolchain: tf2.14.1-cuda12.9-cudnn9.10.2.21-gcc13-clang18-x86-64-v3
            configs: >-
              .ci_support/linux_64_cuda_capabilities5.2cuda_compiler_version12.9cudnn9.10.2.21python3.13.yaml
              .ci_support/linux_64_cuda_capabilities5.2cuda_compiler_version12.9cudnn9.10.2.21python3.14.yaml
              .ci_support/linux_64_cuda_capabilities5.2cuda_compiler_version12.9cudnn9.10.2.21python3.12.yaml
              .ci_support/linux_64_cuda_capabilities5.2cuda_compiler_version12.9cudnn9.10.2.21python3.11.yaml
              .ci_support/linux_64_cuda_capabilities5.2cuda_compiler_version12.9cudnn9.10.2.21python3.10.yaml
          - title: CUDA 12.9 for 5.0, 6.0, 6.1, 7.0, 7.5, 8.0, 8.6, 9.0, 10.0, 12.0
            name: tf2.14.1-cuda12.9-cudnn9.10.2.21-gcc13-clang18-x86-64-v3-sm50_60_61_70_75_80_86_90_100_120
            toolchain: tf2.14.1-cuda12.9-cudnn9.10.2.21-gcc13-clang18-x86-64-v3
            configs: >-
              .ci_support/linux_64_cuda_capabilities5.06.06.17.07.58.08.69.010.012.0cuda_compiler_version12.9cudnn9.10.2.21python3.13.yaml
              .ci_support/linux_64_cuda_capabilities5.06.06.17.07.58.08.69.010.012.0cuda_compiler_version12.9cudnn9.10.2.21python3.14.yaml
              .ci_support/linux_64_cuda_capabilities5.06.06.17.07.58.08.69.010.012.0cuda_compiler_version12.9cudnn9.10.2.21python3.12.yaml
              .ci_support/linux_64_cuda_capabilities5.06.06.17.07.58.08.69.010.012.0cuda_compiler_version12.9cudnn9.10.2.21python3.11.yaml
              .ci_support/linux_64_cuda_capabilities5.06.06.17.07.58.08.69.010.012.0cuda_compiler_version12.9cudnn9.10.2.21python3.10.yaml
    steps:
      - uses: actions/checkout@v7
        with:
          ref: ${{ inputs.tag && format('refs/tags/{0}', inputs.tag) || '' }}
          persist-credentials: false
      - name: Choose tfconda's folder
        run: echo "TFCONDA_HOME=$RUNNER_TEMP/tfconda" >> "$GITHUB_ENV"
      # GitHub promises 14 GB, which is less than a first build needs.
      - name: Make room by removing the image's SDKs
        if: runner.environment == 'github-hosted'
        run: sudo rm -rf /usr/local/lib/android /usr/local/.ghcup /usr/share/dotnet /usr/share/swift
      - uses: actions/cache/restore@v6
        with:
          path: |
            ${{ env.TFCONDA_HOME }}/cache/bazel
            ${{ env.TFCONDA_HOME }}/cache/objects
          key: compiled-${{ matrix.name }}-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: |
            compiled-${{ matrix.name }}-
            compiled-${{ matrix.toolchain }}-
      # Each run hands the cache on, and it would grow without end.
      - name: Drop compiled work that is over a month old
        run: if [ -d "$TFCONDA_HOME/cache" ]; then find "$TFCONDA_HOME/cache" -type f -mtime +30 -delete; fi
      # It stops before the job's limit, so that what is done is saved and "Re-run failed jobs" goes on from there.
      - name: Build for each Python that the channel lacks
        env:
          CONFIGS: ${{ matrix.configs }}
          TFCONDA_REMOTE_CACHE: ${{ secrets.TFCONDA_REMOTE_CACHE }}
        run: >-
          timeout 330m
          xargs -n 1 ./tfconda build ${TARGET:+"--skip-published=$TARGET_URL" "--reuse=$TARGET_URL"}
          --matrix <<< "$CONFIGS"
      # Anyone can read a public repository's artifacts, and by a pull request its caches. cuDNN's licence forbids that,
      # so cudnn stays on the runner.
      - name: Publish what was built
        if: ${{ !cancelled() }}
        env:
          AWS_ACCESS_KEY_ID: ${{ secrets.AWS_ACCESS_KEY_ID }}
          AWS_SECRET_ACCESS_KEY: ${{ secrets.AWS_SECRET_ACCESS_KEY }}
          ANACONDA_API_KEY: ${{ secrets.ANACONDA_API_KEY }}
          PREFIX_API_KEY: ${{ secrets.PREFIX_API_KEY }}
        run: |
          if compgen -G "$TFCONDA_HOME/channel/ourchannel/*/*.conda" > /dev/null; then
            ./tfconda publish "${TARGET:-packages}"
          fi
      - if: ${{ !cancelled() && env.TARGET == '' }}
        uses: actions/upload-artifact@v7
        with:
          name: packages-${{ matrix.name }}
          path: packages
          overwrite: true
          retention-days: 7
      - if: always()
        uses: actions/cache/save@v6
        with:
          path: |
            ${{ env.TFCONDA_HOME }}/cache/bazel
            ${{ env.TFCONDA_HOME }}/cache/objects
          key: compiled-${{ matrix.name }}-${{ github.run_id }}-${{ github.run_attempt }}
      - if: failure()
        uses: actions/upload-artifact@v7
        with:
          name: logs-${{ matrix.name }}
          path: ${{ env.TFCONDA_HOME }}/logs
          overwrite: true

  channel:
    name: Join the packages in an artifact
    needs: [start, tensorflow]
    if: ${{ !cancelled() && needs.start.outputs.builds == 'true' && needs.start.outputs.publishes == 'false' }}
    runs-on: ${{ vars.TFCONDA_RUNNER || 'ubuntu-24.04' }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
        with:
          ref: ${{ inputs.tag && format('refs/tags/{0}', inputs.tag) || '' }}
          persist-credentials: false
      - name: Choose tfconda's folder
        run: echo "TFCONDA_HOME=$RUNNER_TEMP/tfconda" >> "$GITHUB_ENV"
      - uses: actions/download-artifact@v8
        with:
          pattern: packages-*
          path: parts
      - name: Assemble the channel
        run: find parts -name noarch -printf '--from=%h\0' | xargs -0 ./tfconda publish ourchannel
      - uses: actions/upload-artifact@v7
        with:
          name: ourchannel
          path: ourchannel
          overwrite: true

  install:
    name: Install from the channel, and train
    needs: [start, tensorflow]
    if: ${{ !cancelled() && needs.start.outputs.builds == 'true' && needs.start.outputs.publishes == 'true' }}
    runs-on: ${{ vars.TFCONDA_RUNNER || 'ubuntu-24.04' }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
        with:
          ref: ${{ inputs.tag && format('refs/tags/{0}', inputs.tag) || '' }}
          persist-credentials: false
      - name: Choose tfconda's folder
        run: echo "TFCONDA_HOME=$RUNNER_TEMP/tfconda" >> "$GITHUB_ENV"
      - name: Install, with no key
        run: ./tfconda install --yes --channel "$TARGET_URL" --prefix "$RUNNER_TEMP/installed"
      - name: Train on the CPU
        run: |
          "$RUNNER_TEMP/installed/bin/python" -I tests/delivery/train_on_cpu.py
