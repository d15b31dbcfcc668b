"""A build tool's or a loader's complaint in words that no grammar knows: retyped or translated."""

from triage.patterns.compiling import compile_pattern

_FILE = (  # ASCII only, as Chinese puts no space before a name.
    r"(?a:(?<![\w./\\+@-])(?P<file>-l:?[\w.+-]{1,60}(?<!\.)|[\w./\\+@:-]{1,200}"
    r"\.(?:hpp|hxx|cuh|h|lib|a|so(?:\.\d+){0,4}|dylib|dll|pc|cmake))(?![a-z_]))"
)
_SAID_BEFORE = (
    r"(?:can ?not|can'?t|could ?not|couldn'?t|unable to|failed to|(?:did|does) ?n[o']t) "
    r"(?:find|found|locate|open|load|include)|(?:failed|error) loading"
    r"|not found ?:|lack(?:s|ing| of)?|没有找到|未找到"
    r"|there(?: is|'s) no|fatal error|missing|no such file(?: or directory)?"
    r"|library not (?:found|loaded)|(?:asks|asking|complains|complaining) (?:for|about)"
    r"|says (?:that )?it (?:needs|requires)|system error"
    r"|no rule to make target|找不到|无法找到|无法打开|丢失|缺少|没有规则可\w{4}|no se enc\w+|falta"
    r"|não foi possível \w+|не обнаружила|отсутствует|не удается \w+|impossible de trouver"
)
_SAID_AFTER = (
    r"no such file|not (?:be )?found|missing|does ?n[o']t exist|cannot open|can'?t be found"
    r"|not (?:present|loaded|located|[io]n (?:your|my|the) (?:pc|computer|system))|不存在|丢失|缺失"
    r"|absent|not (?:there|available|installed)|(?:can ?not|can'?t|could ?n[o']t) be (?:load|open)"
    r"|file format not recognized|没有那个文件|无法打开|找不到|未找到|見つか|ありません|없"
    r"|nicht gefunden|fehlt|introuvable|aucun fichier|no existe|não foi encontrad|не найден"
    r"|нет такого|arquivo ou diretório|file o directory non"
)
_KIND_OF_FILE = (
    r"the|an?|file|library|module|shared|dynamic|dynlib|include|input|source|header|dll|for"
)
_VISUAL_STUDIO_CODE = r"C1083|E1696|LNK1104|LNK1181"
_MISSING = (
    rf"(?:{_VISUAL_STUDIO_CODE})\b.{{0,160}}?{_FILE}",
    rf"{_FILE}\W{{0,4}}(?:\w+\W{{1,2}}){{0,2}}?(?:{_SAID_AFTER})",
    rf"(?:{_SAID_BEFORE})\W{{0,4}}(?:(?:{_KIND_OF_FILE})\W{{1,3}}){{0,3}}{_FILE}",
)
_REJECTION = (
    r"\berror ?(?::|C\d{4}|LNK)|undeclared|not (?:been )?declared|is undefined|not name a type"
    r"|undefined (?:reference|identifier)|unknown type|no member|unresolved external"
    r"|too (?:few|many) arguments|未声明|未定义|referenced from"
    r"|undefined\W*$|not defined|not a type|incompatible types?|declared void|inlining failed"
    r"|mismatch detected"
    r"|\b(?:make|build|compil)\w*\b.{0,50}\b(?:fails?|failed|errors?) (?:on|at|about|with)\b"
)


def is_library_file(name: str) -> bool:
    """It is a header's or a library's name."""
    return compile_pattern(_FILE).fullmatch(name) is not None


def missing_file(text: str) -> str:
    """The header or library that the text says cannot be found, or empty."""
    found = (compile_pattern(pattern).search(text) for pattern in _MISSING)
    return next((match["file"] for match in found if match), "")


def rejects_code(text: str) -> bool:
    return "warning" not in text.lower() and compile_pattern(_REJECTION).search(text) is not None
