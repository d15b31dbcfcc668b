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

    - name: Install Tesseract
      continue-on-error: true # Without it, the reply asks for a screenshot's text.
      shell: bash
      run: |
        command -v tesseract && exit
        sudo apt-get update -q
        sudo apt-get install -qy --no-install-recommends tesseract-ocr

    - name: Install darknet-triage
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -m venv "$RUNNER_TEMP/darknet-triage"
        "$RUNNER_TEMP/darknet-triage/bin/pip" install -q "${GITHUB_ACTION_PATH}[ocr,meaning]"

    # The issue's text comes from the event's file and the API, never through the shell.
    - name: Reply
      shell: bash
      env:
        GITHUB_TOKEN: ${{ inputs.token }}
        DRY_RUN: ${{ inputs.dry-run }}
      run: |
        options=(--event "$GITHUB_EVENT_PATH")
        case "$DRY_RUN" in
          true | True | TRUE) options+=(--dry-run) ;;
          false | False | FALSE | "") ;;
          *) echo "dry-run must be true or false" >&2; exit 2 ;;
        esac
        TRIAGE_DB="$RUNNER_TEMP/triage.db" "$RUNNER_TEMP/darknet-triage/bin/triage" reply "${options[@]}"
