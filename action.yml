name: darknet-triage
description: Diagnoses the darknet log in an issue, and keeps one comment up to date.
branding:
  icon: activity
  color: blue

inputs:
  token:
    description: A token that may write issues.
    default: ${{ github.token }}
  dry-run:
    description: Print the comment in the job's log, and post nothing.
    default: "false"

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.12"
        update-environment: false

    - id: key
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        digest=$(find action.lock pyproject.toml grammars kb triage -type f | sort | xargs cat | sha256sum)
        echo "value=${ImageOS:-own}-${digest:0:16}" >> "$GITHUB_OUTPUT"

    # The packages, the sentence model and what it has learned.
    - id: cache
      uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/darknet-triage
        key: darknet-triage-${{ runner.arch }}-${{ steps.python.outputs.python-version }}-${{ steps.key.outputs.value }}

    # The second reader's choices and its count of today's requests.
    - if: env.TRIAGE_MODEL_URL != ''
      uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/triage.db
        key: darknet-triage-choices-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: darknet-triage-choices-

    - name: Install Tesseract, if the issue may hold a screenshot
      continue-on-error: true # Without it, the reply asks for a screenshot's text.
      shell: bash
      run: |
        command -v tesseract && exit
        grep -qE '!\[|<img|user-attachments|"comments": ?[1-9]|"schedule"' "$GITHUB_EVENT_PATH" || exit 0
        sudo apt-get update -q
        sudo apt-get install -qy --no-install-recommends tesseract-ocr

    - name: Install darknet-triage
      if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        export LD_LIBRARY_PATH="${PYTHON%/bin/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        home="$RUNNER_TEMP/darknet-triage"
        "$PYTHON" -m venv "$home"
        "$home/bin/pip" install -q --no-deps -r "$GITHUB_ACTION_PATH/action.lock"
        "$home/bin/pip" install -q --no-deps --no-build-isolation "$GITHUB_ACTION_PATH"
        TRIAGE_MODEL_URL='' TRIAGE_DB="$RUNNER_TEMP/triage.db" XDG_CACHE_HOME="$home/cache" \
          "$home/bin/triage" ask "How do I train?" > /dev/null

    # The issue's text comes from the event's file and the API, never through the shell.
    - name: Reply
      shell: bash
      env:
        GITHUB_TOKEN: ${{ inputs.token }}
        PYTHON: ${{ steps.python.outputs.python-path }}
        DRY_RUN: ${{ inputs.dry-run }}
      run: |
        options=(--event "$GITHUB_EVENT_PATH")
        case "$DRY_RUN" in
          true | True | TRUE) options+=(--dry-run) ;;
          false | False | FALSE | "") ;;
          *) echo "dry-run must be true or false" >&2; exit 2 ;;
        esac
        export LD_LIBRARY_PATH="${PYTHON%/bin/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        export XDG_CACHE_HOME="$RUNNER_TEMP/darknet-triage/cache" TRIAGE_DB="$RUNNER_TEMP/triage.db"
        "$RUNNER_TEMP/darknet-triage/bin/triage" reply "${options[@]}"
