/** Expressions that the grammar does not write: one a line. */
export const EDGE_CASES = String.raw`
{0: 1, 0u: 2}.size()
{1.0: 5}[1]
{1u: 5}[1.0]
1 in {dyn(1.0): 5}
{1: 'a'} == {dyn(1u): 'a'}
{dyn(null): 1}.size()
{dyn([1]): 1}.size()
[1, 2][dyn(1.0)]
[1, 2][dyn(1u)]
[1, 2][dyn(0.5)]
[1, 2][?-1].hasValue()
[1, 'a']
[1, 2.0]
[null, 1]
[[], [1]]
{'a': 1, 'b': 'c'}
[object.spec.int, 1]
1 == 1.0
1 < 1.5
1 == null
'a' != null
[1] == null
duration('1s') == null
true ? 1 : 'a'
true ? null : 1
true ? null : optional.of(1).orValue(2)
1 +
1 = 1
a.b
f()
'a'.size(1)
'a'.nothing()
has(object)
has(object.spec['a'])
has(object.?spec.int)
has(object.spec.int.a)
has(object.spec.nothing)
has(object.spec.nothing.a)
has(object.spec.list.a)
object.spec.?nothing.hasValue()
object.spec.nothing.?a.hasValue()
object.spec.list[?9].orValue(1)
object.spec.string[0]
object.spec.map.all(k, k == 'a')
object.spec.map.all(k, v, v.b == 1)
object.spec.map.map(k, k)
object.spec.map.filter(k, true)
object.spec.map.transformList(k, v, k)
object.spec.list.transformMap(i, v, i)
object.spec.list.exists(x, x > 2)
object.spec.list.all(x, x > 2)
object.spec.list.exists_one(x, x > 2)
object.spec.list.map(x, type(x))
object.spec.list.indexOf(2.5)
object.spec.list.max()
object.spec.list.join()
object.spec.string.all(x, true)
object.spec.int + object.spec.double
object.spec.int == 3.0
object.spec.nothing == null
object.spec.nothing < 1
object.spec.constructor
'__proto__' in object.spec
[1].all(x, x, true)
[1].all(1, true)
[1].map(object, object + 1)
[1].map(int, int + 1)
[1].exists_one(i, v, v == 1)
[1].existsOne(v, v == 1)
[1, 2].transformMapEntry(i, v, {'a': v})
[1, 2,].size()
[,].size()
{,}.size()
size([1],)
.object.spec.int
--1
- -1
!-1
-(-9223372036854775808)
-9223372036854775809
9223372036854775808
0X1F
1.
.5
1.e1
1e400
1e-400
007
1U
-1u
'\a\?\101\x41\X41\u00e9'
'\8'
'\ud800'
b'\u00e9'
r'\d' + R"\d"
rb'a'
br'a'
'''a'b'''
1 // a comment
{'if': 1}.if
{'in': 1}.in
namespace
type(1) == int && type(type(1)) == type
type(duration('1s')) == google.protobuf.Duration
type(optional.none()) == optional_type
type(ip('::1')) == net.IP
type(url('/a'))
type(quantity('1'))
type(semver('1.0.0'))
type(object)
type(null)
dyn
request.operation + request.nothing
params
variables.a
authorizer.path('/').check('get').allowed()
Object{}
JSONPatch{op: 'add'}
jsonpatch.escapeKey('a/b')
cel.bind(x, 1, x)
math.abs(1)
base64.encode(b'a')
'abc'.reverse()
[1].first().value() + [2].last().value()
optional.unwrap([optional.of(1), optional.none()])
optional.of(1) == optional.of(dyn(1.0))
optional.ofNonZeroValue(object.spec.nothing).hasValue()
'a'.matches('(')
'a'.matches(dyn('('))
'a'.find('(')
'a'.findAll('(')
false && 'a'.matches('(')
false && duration('1d') > duration('1s')
false && timestamp('now') > timestamp(0)
false && int('a') > 0
false && 1 / 0 > 0
false && quantity('a').isInteger()
'%d'.format(['a'])
'%s %s'.format([1])
'%s'.format([1, 2])
'%s'.format([optional.of(1)])
'%s'.format([quantity('1')])
'%f'.format([1])
'%.1f'.format([0.25])
'%5d'.format([1])
string(1e6) + string(123456.0) + string(1e21) + string(0.00001)
string(null)
string([1])
int(' 1')
int('1_000')
int(1e19)
uint(-0.5)
double('1_0')
double('0x1p-2')
double('inf')
timestamp(1).getHours('+25:00')
timestamp('2024-01-01T00:00:00+01:00').getHours()
string(timestamp('2024-01-01T00:00:00+01:00'))
duration('1.5s').getMilliseconds()
quantity('1').sign()
quantity('1') == dyn(1)
quantity('1') != dyn(1)
quantity('1') < quantity('2')
quantity('2') == quantity('1').add(1)
quantity('1') in [quantity('1000m')]
url('/a') == url('/a')
format.uri() == format.uri()
format.dns1123Label().validate('A').value().size()
`
  .trim()
  .split("\n");
