import sys

from manual.markdown import Undescribed
from manual.pages import FOLDER, PAGES, render

try:
    made = {name: render(name) for name in PAGES}
except Undescribed as error:
    sys.exit(str(error))
FOLDER.mkdir(exist_ok=True)
for name, text in made.items():
    (FOLDER / name).write_text(text, encoding="utf-8", newline="\n")
