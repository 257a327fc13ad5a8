site_name: gatekit
site_description: A declarative state-machine workflow engine for conditional approvals

# So that the built site's links work from disk.
use_directory_urls: false

theme:
  name: material
  # Its usual fonts come from another host.
  font: false
  features: [content.code.copy, navigation.footer, navigation.tabs, navigation.sections, search.highlight, toc.follow]
  palette:
    - {media: "(prefers-color-scheme: light)", scheme: default, primary: blue grey}
    - {media: "(prefers-color-scheme: dark)", scheme: slate, primary: blue grey}
extra_css: [manual.css]

# The offline plugin is not used, since it loads a script from another host. Search works under `mkdocs serve`.
plugins: [search]

markdown_extensions:
  - tables
  - toc: {permalink: true}
  - pymdownx.highlight:
      extend_pygments_lang: [{name: output, lang: text}]
  - pymdownx.superfences

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

nav:
  - Home: index.md
  - Tutorials:
      - tutorials/live-case.md
      - tutorials/evaluate-an-agent.md
      - tutorials/audit.md
  - How-to guides:
      - Workflows:
          - how-to/write-a-workflow.md
          - how-to/deadlines-and-plots.md
          - how-to/check-documents.md
      - Live cases:
          - how-to/run-live-cases.md
          - how-to/use-the-board.md
          - how-to/import-and-export.md
          - how-to/send-notices.md
          - how-to/restrict-who-sees.md
          - how-to/serve.md
          - how-to/deploy.md
          - how-to/gate-mcp-tools.md
          - how-to/migrate.md
      - Evaluating agents:
          - how-to/write-a-scenario.md
          - how-to/generate-a-suite.md
          - how-to/capture-a-case.md
          - how-to/draft-with-a-model.md
          - how-to/connect-an-agent.md
          - how-to/run-and-compare.md
          - how-to/simulate-users.md
          - how-to/use-inspect-or-tau2.md
          - how-to/train.md
      - Audits:
          - how-to/audit-routes.md
          - how-to/audit-a-log.md
  - Reference:
      - reference/commands.md
      - reference/workflow-keys.md
      - reference/scenario-keys.md
      - reference/log-map-keys.md
      - reference/settings-keys.md
      - reference/expressions.md
      - Built-in tools: reference/tools.md
      - documents.md
      - reference/findings.md
      - Python API: reference/python.md
      - HTTP API: reference/http.md
      - reference/library.md
      - reference/run-folder.md
      - reference/database.md
      - reference/limits.md
      - reference/compatibility.md
      - reference/benchmarks.md
  - Explanation:
      - explanation/model.md
      - explanation/time.md
      - explanation/verdicts.md
      - explanation/architecture.md
  - Glossary: glossary.md
