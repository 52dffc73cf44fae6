// Random HCL expressions. Most are well typed, since those are the ones that have a value to get wrong.
import fc from 'fast-check';

const words = (text: string) => text.trim().split(/\s*;;\s*|\s*\n\s*/);

/** Each is `NAME TYPE = DEFAULT`, under the kind of value that it is. */
const VARIABLES = {
  S: words(String.raw`s string = 5 ;; null_s string = null ;; tpl string = "a$${'$'}{x}" ;; any_s any = "7"`),
  N: words('n number = "8" ;; half number = 1.5 ;; null_n number = null'),
  B: words('t bool = "true" ;; f bool = false ;; null_b bool = null'),
  L: words(`ls list(string) = ["b", "a", 1] ;; ln list(number) = [2, 1, 2] ;; le list(string) = []
    ss set(string) = ["b", "a", "10"] ;; sn set(number) = [10, 9, 100] ;; null_l list(string) = null
    la list(any) = [{ a = 1, b = true }, { a = "x", b = false }] ;; tu tuple([string, number]) = [1, "2"]
    so set(object({ a = number, b = optional(bool) })) = [{ a = 10, b = true }, { a = 9 }, { a = 9, b = false }]
    lo list(object({ a = optional(string, 1) })) = []`),
  M: words(`ms map(string) = { a = 1, b = "x" } ;; mn map(number) = { a = 1, c = 2 } ;; mb map(bool) = { a = true }
    me map(string) = {} ;; null_m map(string) = null ;; ma map(any) = { a = { a = 2, b = "x" }, b = { a = 4 } }
    o object({ a = optional(number, 5), b = optional(object({ c = optional(list(string), []) }), {}), c = optional(string) }) = {}
    null_o object({ a = number }) = null ;; ml map(list(string)) = { a = [1], b = [] }`),
};

export const DECLARATIONS = Object.values(VARIABLES)
  .flat()
  .map((line) =>
    line.replace(/^(\w+) (.*?[\w)]) = ((?:[^()]|\(\))*)$/, 'variable "$1" {\n  type = $2\n  default = $3\n}\n'),
  )
  .join('');

const references = (kind: string) => VARIABLES[kind].map((line) => `var.${line.split(' ')[0]}`);

/** What people write. `ODD` has what they rarely do. */
const LEAVES = {
  S: [...words('"a" ;; "b" ;; "" ;; "1" ;; "true" ;; "web-01" ;; "a,b" ;; "32G" ;; "Ab c_d"'), ...references('S')],
  N: [...words('0 ;; 1 ;; 2 ;; 3 ;; 10 ;; 1024 ;; 4096 ;; 0.5 ;; 0.8'), ...references('N')],
  B: ['true', 'false', ...references('B')],
  L: [...words('[] ;; ["a"] ;; [1, 2] ;; ["b", "a", "a"] ;; [1, "a"]'), ...references('L')],
  M: [...words('{} ;; { a = 1 } ;; { a = 1, b = "x" } ;; { a = true, c = "y" }'), ...references('M')],
  I: words('0 ;; 1 ;; 2 ;; 3'),
  K: words('"a" ;; "b" ;; "c"'),
  F: words('"%s" ;; "%d" ;; "vm-%02d" ;; "%v" ;; "%.1f" ;; "%q" ;; "%5s|" ;; "%x"'),
  R: words(String.raw`"[a-z]+" ;; "(\\d+)(G)?" ;; "(?P<a>\\w)" ;; "^.*$"`),
  C: words('"10.0.0.0/16" ;; "192.168.1.77/24"'),
  P: words('"files/crlf.txt" ;; "files/bom.txt" ;; "files/lone.tftpl" ;; "files/loop.tftpl" ;; "files/nested.tftpl"'),
  G: words('"*" ;; "*.txt" ;; "**" ;; "**/*.txt" ;; "sub/*.{csv,txt}"'),
  V: words(String.raw`"a,b\n1,2\n" ;; "a,b\r\n\r\n\"x,\"\"y\", z\r\n" ;; "a\n"`),
  Y: words(String.raw`"a: 1\nb: [x, yes, 1.5]" ;; "- a: on\n  b: '2'\n- ~" ;; "a: &a {b: 1}\nc:\n  b: 2\n  <<: *a"
    "a: 10.0.0.1\nb: 32G\nc: |\n  x\n" ;; "a: 1\na: 2"`),
};

const ODD = {
  S: words(String.raw`"e\u0301" ;; "\u00e9" ;; "\u0301" ;; "straße" ;; "İΣ" ;; "👍" ;; "\uff5e" ;; "\ufeffa\u0085" ;; " a\r\n"
    "a\"\\<\t" ;; "/" ;; "./a//b/" ;; "a/../../b" ;; "1e3" ;; "1p2" ;; "Inf" ;; "007" ;; "-0" ;; "0.10" ;; "0" ;; "True" ;; "a-b é.ǆ"
    "YQ==" ;; "YR==" ;; "$1x" ;; "/(a)|b*/" ;; "[1.0, 1e2, null]" ;; "0.1234567890123456789" ;; "*~!'()" ;; "\u0008\u007f"`),
  N: words(`-1 ;; -3 ;; 0.1 ;; 0.2 ;; 0.3 ;; 1.1 ;; 3.3 ;; 2.5 ;; -0.5 ;; 2.675 ;; 1e-7 ;; 0.00001 ;; 1048576 ;; 1e21
    123456789012 ;; 9007199254740991 ;; 9007199254740993 ;; 1.00000000000000000001 ;; (1 / 3) ;; (0 * -1)`),
  L: words(
    '[null] ;; [1, true] ;; [[1], []] ;; [[1], ["a"]] ;; [{ a = 1 }, {}] ;; [1, null] ;; toset([]) ;; [[1], null]',
  ),
  M: words(
    '{ a = null } ;; { a = [1], b = [] } ;; { a = 1, b = [1] } ;; { 10 = 1, 9 = 2 } ;; { a = { a = 1 } } ;; tomap({})',
  ),
  I: words('-1 ;; -3 ;; 1.5 ;; "1" ;; 8 ;; 16 ;; 40'),
  F: words(`"%+d" ;; "% d" ;; "%-4d|" ;; "%05s" ;; "%.0s" ;; "%.2s" ;; "%.2q" ;; "%5t" ;; "%#v" ;; "%08.2f" ;; "%.0f" ;; "%f" ;; "%e"
    "%[1]s%[1]v" ;; "%s%s" ;; "%%%X" ;; "%b" ;; "%o" ;; "%" ;; "%z" ;; "%-05v" ;; "%.f" ;; "%.3d" ;; "%[0]s" ;; "%5%" ;; "a" ;; "%+s"`),
  R: words(String.raw`"" ;; "a*" ;; "(?P<a>a)(b)" ;; "(" ;; "." ;; "\\b" ;; "(?i)A|(x)"`),
  C: words('"0.0.0.0/0" ;; "010.0.0.0/31" ;; "10.0.0.1/32" ;; "10.0.0.0" ;; "255.255.255.0/24" ;; "0.0.0.0/30"'),
  G: words(
    '"?o*" ;; "[a-c]*" ;; "./bom.txt" ;; "sub" ;; "sub/**" ;; "*/*" ;; "none/*" ;; "**/.*" ;; "{sub,dir.txt}/*"',
  ),
  V: words(
    String.raw`"" ;; "a,a\n" ;; "a,b\n1" ;; "a\nx\"y" ;; "a,\n1," ;; "\ufeffa\n1\r" ;; "a\n\"x\r\ny\"" ;; "a\n\"x" ;; "a\n\"\"\n "`,
  ),
  Y: words(String.raw`"" ;; "[010, 0x1F, 1_000, 1e3, .5, +1]" ;; "[1:30, 1.2.3, -, 0.0, -0.5, =]" ;; "2024-01-01" ;; "{y: 1, 1.0: 2}"
    "[-0, 0x, -0x1, 0o8, 1., 1e, 0b1, 1_0.5, 0X1F, 08]" ;; "a: !!str 1" ;; "a: 1\n---\nb: 2" ;; "{a, b: }" ;; "a: >-\n  x\n  y\n" ;; "[nULL, tRUE, Inf, NaN]" ;; "---\n" ;; "a: [b:c]"`),
};

/** `§S` stands for a string, and so on. `§A` is of any kind, and `§=` of the kind being made. */
const FORMS = {
  any: words(`(§B ? §= : §=) ;; (§B ? §= : §=) ;; (§B ? §= : §A) ;; (§B ? §= : null) ;; (§B ? §= : var.null_o.a) ;; try(§=, §=)
    coalesce(§=, §=) ;; lookup(§M, §K, §=) ;; nonsensitive(sensitive(§=)) ;; jsondecode(jsonencode(§=)) ;; "\${§=}"`),
  element: words('§L[§I] ;; §M[§K] ;; §M.a ;; element(§L, §I) ;; one(§L) ;; lookup(§M, §K)'),
  S: words(`"\${§S}-\${§N}" ;; "\${§S}\${§S}" ;; "%{ if §B }a%{ else }\${§S}%{ endif }" ;; "%{ for k, v in §L }\${k}=\${v} %{ endfor }"
    basename(§S) ;; dirname(§S) ;; chomp(§S) ;; lower(§S) ;; upper(§S) ;; title(§S) ;; strrev(§S) ;; trimspace(§S) ;; trim(§S, §S)
    trimprefix(§S, §S) ;; trimsuffix(§S, §S) ;; substr(§S, §I, §I) ;; indent(§I, §S) ;; join(§S, §L) ;; replace(§S, §S, §S)
    replace(§S, "/\${§R}/", "<$1>") ;; regex(§R, §S) ;; format(§F, §N) ;; format(§F, §N) ;; format(§F, §S) ;; format(§F, §A) ;; tostring(§N)
    tostring(§A) ;; jsonencode(§A) ;; base64encode(§S) ;; base64decode(§S) ;; base64decode(base64encode(§S)) ;; urlencode(§S) ;; md5(§S)
    sha1(§S) ;; sha256(§S) ;; cidrhost(§C, §I) ;; cidrnetmask(§C) ;; cidrsubnet(§C, §I, §I) ;; file(§P) ;; pathexpand(§S)
    templatefile(§P, { x = §A }) ;; templatefile(§P, §M) ;; templatestring(var.tpl, { x = §S })`),
  N: words(`(§N + §N) ;; (§N - §N) ;; (§N * §N) ;; (§N * §N) ;; (§N / §N) ;; (§N % §N) ;; (-(§N)) ;; abs(§N) ;; ceil(§N / §N) ;; floor(§N * §N)
    max(§N, §N) ;; min(§L...) ;; pow(§N, §I) ;; signum(§N) ;; sum(§L) ;; parseint(§S, 16) ;; parseint(§S, §I) ;; tonumber(§S) ;; length(§L)
    length(§M) ;; length(§S) ;; index(§L, §S) ;; index(§L, §A) ;; (length(§L) / length(§S))`),
  B: words(`(§A == §A) ;; (§S == §S) ;; (§N == §N) ;; (§L == §L) ;; (§M != §M) ;; (§A != null) ;; (§N < §N) ;; (§N <= §N) ;; (§N > §N)
    (§N >= §N) ;; (§B && §B) ;; (§B || §B) ;; (!§B) ;; can(§A) ;; contains(§L, §S) ;; contains(§L, §A) ;; alltrue([§B, §B]) ;; anytrue([§B])
    alltrue(§L) ;; startswith(§S, §S) ;; endswith(§S, §S) ;; strcontains(§S, §S) ;; tobool(§S) ;; fileexists(§P)`),
  L: words(`[§A] ;; [§S, §N] ;; [§A, §A] ;; [§M, §M] ;; [§L, §L] ;; [for v in §L : v] ;; [for k, v in §L : [k, v] if §B] ;; [for k, v in §M : v]
    §L[*] ;; §L[*].a ;; (§L.*.a) ;; §A[*] ;; tolist(§L) ;; toset(§L) ;; concat(§L, §L) ;; compact(§L) ;; distinct(§L) ;; flatten(§L) ;; reverse(§L)
    sort(§L) ;; slice(§L, §I, §I) ;; coalescelist(§L, §L) ;; keys(§M) ;; values(§M) ;; range(§I) ;; range(§N, §I) ;; range(§I, §I, §N) ;; split(§S, §S)
    setunion(§L, §L) ;; setintersection(§L, §L) ;; setsubtract(§L, §L) ;; setproduct(§L, §L) ;; formatlist(§F, §L) ;; formatlist("%s%v", §L, §A)
    regexall(§R, §S) ;; cidrsubnets(§C, §I, §I, §I) ;; csvdecode(§V) ;; fileset("files", §G)`),
  M: words(`{ a = §A } ;; { a = §S, b = §N } ;; { a = §A, b = §A } ;; { (§S) = §A } ;; { for k, v in §M : k => v } ;; { for v in §L : v => §N... }
    { for k, v in §L : k => v } ;; tomap(§M) ;; merge(§M, §M) ;; merge(§M, §A) ;; merge(§L...) ;; zipmap(§L, §L) ;; yamldecode(§Y) ;; jsondecode(§S)`),
};

export const USED_FUNCTIONS = new Set(
  Object.values(FORMS)
    .flat()
    .join()
    .match(/\w+(?=\()/g),
);

const TYPES =
  words(`string ;; list(string) ;; list(any) ;; set(any) ;; set(string) ;; map(any) ;; map(string) ;; map(number) ;; list(map(any))
  map(list(any)) ;; list(set(string)) ;; object({ a = any }) ;; object({ a = optional(string, 3), b = optional(any) }) ;; tuple([any, string])
  list(object({ a = optional(any, 1) })) ;; set(object({ a = optional(string), b = optional(string, "x") })) ;; map(object({ a = any }))`);

export interface Mix {
  /** Odd values, and arguments of the wrong kind or number. */
  isOdd?: boolean;
  /** Wraps some leaves in a function that tfpx does not know, so that Terraform alone sees them. */
  hides?: boolean;
}

export function generator(seed: number, { isOdd = false, hides = false }: Mix) {
  const numbers = fc.sample(fc.noBias(fc.nat()), { seed, numRuns: 100_003 });
  let drawn = 0;
  const below = (limit: number) => numbers[drawn++ % numbers.length] % limit;
  const pick = (choices) => choices[below(choices.length)];

  function make(wanted: string, depth: number): string {
    const kind = wanted === 'A' || (isOdd && below(25) === 0) ? pick('SNBLM') : wanted;
    if (isOdd && below(60) === 0) return 'null';
    if (depth === 0 || !FORMS[kind] || below(5) === 0) {
      const leaf = pick(isOdd && ODD[kind] && below(3) === 0 ? ODD[kind] : LEAVES[kind]);
      return hides && below(6) === 0 ? `[${leaf}][length(sha512("")) - 128]` : leaf;
    }
    const general = below(4) === 0 ? FORMS.any : below(8) === 0 ? FORMS.element : undefined;
    let form = pick(general ?? FORMS[kind]);
    if (isOdd && below(60) === 0 && !form.includes('...'))
      form = form.replace(/^(\w+\(.*?)(, §.)?\)$/, (_, head, last) => `${head}${last ? '' : ', §A'})`);
    return form.replace(/§(.)/g, (_, inner) => make(inner === '=' ? kind : inner, depth - 1));
  }

  return {
    expression: () => make('A', 1 + below(3)),
    /** A type constraint, and a value that may fit it. */
    typedValue() {
      const type = pick(TYPES);
      return [type, make(/^(list|set|tuple)/.test(type) ? 'L' : type === 'string' ? 'A' : 'M', 1 + below(2))];
    },
  };
}
