# Copy to .github/workflows/shaders.yml, and set the variable SHADERFACTS of the repository to what
# pip should install, such as git+https://HOST/PATH/shaderfacts@COMMIT.
name: Shaders
on: [push, pull_request]

permissions:
  contents: read
  security-events: write

jobs:
  lint:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Install
        env:
          SHADERFACTS: ${{ vars.SHADERFACTS }}
        run: |
          sudo apt-get update
          sudo apt-get install -y glslang-tools spirv-tools
          pip install "$SHADERFACTS"
      - name: Lint
        run: shaderfacts lint --format sarif > shaderfacts.sarif
      - name: Show the findings in the pull request
        if: ${{ !cancelled() && hashFiles('shaderfacts.sarif') != '' }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: shaderfacts.sarif
          category: shaderfacts
