package library

import (
	"strings"
	"sync"
)

// These modules and globals reach nothing remote, but for the functions that the tables list.
const pythonStandard = `__future__ abc argparse array ast asyncio atexit base64 binascii bisect builtins bz2 calendar codecs
	collections colorsys compileall concurrent configparser contextlib contextvars copy csv dataclasses datetime decimal
	difflib dis email enum errno fcntl filecmp fileinput fnmatch fractions functools gc getopt getpass gettext glob graphlib
	gzip hashlib heapq hmac html importlib inspect io ipaddress itertools json keyword locale logging lzma math mimetypes
	multiprocessing numbers operator optparse os pathlib pickle platform plistlib pprint py_compile queue random re resource
	sched secrets select shlex shutil signal site statistics stat string struct subprocess sys sysconfig tarfile tempfile
	textwrap threading time timeit token tokenize tomllib traceback types typing unicodedata urllib uuid venv warnings wave
	weakref xml zipfile zlib zoneinfo cmath pkgutil pydoc tracemalloc unittest`

const otherInert = `attrs bs4 click cv2 dateutil decouple dj_database_url dotenv environ environs split_settings jinja2
	jsonschema jwt lxml matplotlib numpy openpyxl pandas PIL polars pydantic pydantic_settings pytz rich scipy seaborn sklearn
	tabulate tenacity toml tomli tqdm typer typing_extensions yaml arrow bcrypt chardet cryptography docx faker fire fitz fpdf
	hcl2 humanize librosa loguru markdown msgpack nbformat networkx nltk orjson packaging passlib pdfplumber pendulum plotly
	pptx pyarrow pygments pypdf PyPDF2 qrcode regex reportlab ruamel shapely skimage soundfile spacy sqlglot sqlparse structlog
	statsmodels sympy tiktoken tomlkit torch transformers xgboost xlrd xlsxwriter xmltodict Array BigInt Boolean Buffer Bun
	Date Deno Intl JSON Map Math Number Object Promise Reflect RegExp Set String Symbol TextDecoder TextEncoder URL
	URLSearchParams AbortController AbortSignal FormData Headers console performance process import require globalThis assert
	buffer child_process crypto events fs module path perf_hooks querystring readline readline/promises stream stream/promises
	timers timers/promises url util chalk commander dayjs dotenv/config execa js-yaml lodash moment ora rimraf semver sharp
	shelljs zx cyclopts termcolor colorama coloredlogs daiquiri prettytable questionary inquirer more_itertools cachetools backoff
	picocolors kleur colors debug pino winston consola prompts @inquirer/prompts @clack/prompts cli-progress cli-table3
	nanoid date-fns luxon csv-parse csv-stringify papaparse p-limit p-map p-retry jsonwebtoken bcryptjs @faker-js/faker`

// otherClients reach something remote, but not an application's database.
const otherClients = `awswrangler azure confluent_kafka ctypes dns fastapi ftplib grpc huggingface_hub hvac
	kafka minio pika playwright psutil s3fs selenium slack_sdk socket ssl websocket websockets`

var (
	standard = sync.OnceValue(func() table { return joinTables(table{pythonStandard: nil}) })
	inert    = sync.OnceValue(func() table { return joinTables(table{pythonStandard: nil, otherInert: nil, plainParsers: nil}) })
)

// IsInert reports whether a module, given by its dotted name, reaches nothing remote by itself.
func IsInert(module string) bool {
	root, _, _ := strings.Cut(module, ".")
	_, listed := inert()[root]
	return listed
}
