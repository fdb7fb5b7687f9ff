name: mjc review
description: Review a file, a plan or a pull request's diff with a committee of models.

inputs:
  mode:
    description: What to review (file, plan or diff).
    default: file
  path:
    description: The file or the plan, for those modes.
    default: ""
  base:
    description: What a diff is taken against. On a pull request, its base commit by default.
    default: ${{ github.event.pull_request.base.sha }}
  plan:
    description: A plan whose commitments a diff is checked against.
    default: ""
  task:
    description: What was asked.
    default: ""
  sources:
    description: Files that the content must be faithful to, one a line.
    default: ""
  kind:
    description: The rubric for a file (answer, code, design or deliver).
    default: ""
  judges:
    description: Judges as provider:model, separated by commas. By default, the tier's, from the keys in env.
    default: ""
  tier:
    description: eco, standard or strict.
    default: ""
  rule:
    description: majority or veto.
    default: ""
  rubric:
    description: A file of your team's own clauses.
    default: ""
  dismissals:
    description: A file of issues that your team has rejected.
    default: ""
  settings:
    description: mjc's settings as JSON text. Never a path, since the checkout under review must not supply them.
    default: ""
  max-cost:
    description: A hard cap on spending, in US dollars.
    default: ""
  max-chars:
    description: Refuse more text than this.
    default: ""
  timeout:
    description: One deadline for the whole review, in seconds.
    default: ""
  offline:
    description: true runs the code checks alone, with no model and no key.
    default: "false"
  on-unreviewed:
    description: What an outage does to the step (pass or fail).
    default: fail
  upload-sarif:
    description: true sends the issues to code scanning, which needs the permission security-events write.
    default: "false"
  python:
    description: The interpreter, 3.9 or later.
    default: python3

outputs:
  verdict:
    description: pass, revise, reject, need_human or unreviewed; skipped for an empty diff; error for bad input.
    value: ${{ steps.review.outputs.verdict }}
  exit-code:
    description: mjc's exit code.
    value: ${{ steps.review.outputs.exit-code }}
  sarif-file:
    description: The path of the SARIF file.
    value: ${{ steps.review.outputs.sarif-file }}
  report-dir:
    description: The folder with the summary, the review document and every raw reply.
    value: ${{ steps.review.outputs.report-dir }}

runs:
  using: composite
  steps:
    # Inputs travel as one JSON value in the environment, so none of them is ever part of a shell line.
    - id: review
      shell: bash
      env:
        MJC_ACTION_INPUTS: ${{ toJSON(inputs) }}
        MJC_ACTION_PYTHON: ${{ inputs.python }}
      run: '"$MJC_ACTION_PYTHON" -I "$GITHUB_ACTION_PATH/run.py"'
    # An outage lists no issues, and uploading that would close the alerts that stand.
    - if: >-
        !cancelled() && inputs.upload-sarif == 'true' &&
        steps.review.outputs.sarif-file != '' && steps.review.outputs.verdict != 'unreviewed'
      uses: github/codeql-action/upload-sarif@v4
      with:
        sarif_file: ${{ steps.review.outputs.sarif-file }}
        category: mjc-${{ inputs.mode }}-${{ inputs.path }}
