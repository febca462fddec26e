package quantity

import "strings"

// class is the set of parts that a token can play.
type class uint32

const (
	number class = 1 << iota
	// word is a run of letters, % and °. A Chinese term is not one.
	word
	han

	length
	// measure is a known unit other than a length.
	measure
	// memory is a measure that comes in no fractions.
	memory
	// inchMark is a length that may also be a quotation mark.
	inchMark
	feet
	currency
	// perTime after a length and a slash makes it a speed.
	perTime

	// shortLabel (H, 高), noun (height) and adjective (tall) name an axis.
	shortLabel
	noun
	adjective
	// tall marks a label whose axis is the height.
	tall
	// part makes the next label that of a part, as in "seat height".
	part
	legend
	// bracketed marks a label that stood alone in brackets.
	bracketed

	joiner
	rangeSign
	// separator may stand between the entries of a list.
	separator
	opener
	closer
	colon
	// filler may stand between a label and its number. So may proviso and one more word: "with stand".
	filler
	proviso
	// prose after "in" shows it to be a preposition.
	prose
	// ordinal makes the next number a place or a date.
	ordinal
	// conjunction may follow a label that stands after its number.
	conjunction

	label = shortLabel | noun | adjective
)

// term is what the lexicon knows of a token.
type term struct {
	class       class
	millimetres float64
	// alias is the unit's usual symbol.
	alias string
}

func (t term) is(classes class) bool { return t.class&classes != 0 }

func lookUp(text string) term { return lexicon[text] }

// longestHanTerm is in characters.
const longestHanTerm = 4

var lexicon = buildLexicon()

func buildLexicon() map[string]term {
	terms := map[string]term{}
	add := func(c class, texts string) {
		for text := range strings.FieldsSeq(texts) {
			known := terms[text]
			known.class |= c
			terms[text] = known
		}
	}
	for millimetres, units := range map[float64]string{
		1:    "mm 毫米 мм millimeter millimeters millimetre millimetres millimètre millimètres",
		10:   "cm 厘米 公分 см centimeter centimeters centimetre centimetres centimètre centimètres zentimeter",
		1000: "m 米 公尺 м meter meters metre metres mètre mètres",
		25.4: `in inch inches 英寸 英吋 吋 zoll pouce pouces " ” ′′ '' ’’`,
	} {
		for unit := range strings.FieldsSeq(units) {
			terms[unit] = term{class: length, millimetres: millimetres}
		}
	}
	// Each of these holds or resembles a shorter unit that it must not be taken for.
	for pair := range strings.FieldsSeq(`平方米=m2 平米=m2 平方厘米=cm2 平方毫米=mm2 立方米=m3 立方厘米=cm3 立方毫米=mm3 千米=km 公里=km
		英尺=ft 分米=dm 微米=μm 纳米=nm 毫克=mg 克拉=ct 千瓦=kw 毫瓦=mw 瓦时=wh 千瓦时=kwh 毫安=ma 毫伏=mv 千伏=kv 千赫兹=khz 兆赫兹=mhz`) {
		unit, alias, _ := strings.Cut(pair, "=")
		terms[unit] = term{class: measure, alias: alias}
		add(measure, alias)
	}
	add(measure, `克 千克 公斤 斤 升 毫升 瓦 伏 毫安时 赫兹 分钟 小时 天 元 g kg lb lbs oz gram grams gramm grammes kilograms pound pounds
		ounce ounces l ml cl litre litres liter liters w watt watts v volt volts a ah mah hz ghz db dba dbm ohm ω s ms sec min h hr hrs
		hours days kb mb gb tb mp px pixel pixels dpi ppi fps rpm lm lx pa kpa psi bar pcs pieces usd eur rmb cny ft feet % ° °c °f`)
	terms["欧姆"] = term{class: measure, alias: "ω"}
	add(measure, "vac vdc")
	add(memory, "kb mb gb tb")
	add(0, "摄氏度 米色 升级 天线 元件 最高 提高 升高 增高 较高 更高 超高 座高 坐高 跟高 带宽 时长 最长")
	add(inchMark, `" ” ′′ '' ’’`)
	add(feet, "ft feet foot 英尺 ' ′ ’")
	add(currency, "$ € £ ¥ ₹ ₩")
	add(perTime, "s sec min h 秒 分 分钟 时 小时")

	add(shortLabel|tall, "h 高")
	add(shortLabel, "w d l b t p ø φ ⌀ ∅ 长 長 宽 寬 深 厚 幅")
	add(noun|tall, `height ht 高度 高さ höhe hoehe gesamthöhe produkthöhe artikelhöhe hauteur altezza altura alto hoogte výška
		wysokość высота`)
	add(noun, `width depth length thickness diameter dia diam 长度 長度 宽度 寬度 深度 厚度 直径 直徑 奥行 奥行き breite tiefe länge dicke
		durchmesser largeur longueur profondeur épaisseur diamètre larghezza lunghezza profondità ancho largo profundidad breedte
		diepte šírka šířka hĺbka hloubka dĺžka szerokość głębokość ширина глубина длина`)
	add(adjective|tall, "high tall hoch haut")
	add(adjective, "wide deep long thick breit tief lang large profond")
	add(part, "seat arm armrest backrest leg heel")

	add(joiner, "× x * ✕ ✖ by х")
	add(rangeSign, "- ‐ – — − ~ 〜 to bis à 至 到")
	add(separator, "/ , ， 、 ; |")
	add(opener, "( [ 【")
	add(closer, ") ] 】")
	add(colon, ": =")
	add(filler, `. ~ ≈ ≤ - – — ca approx approximately about around env environ etwa is of de von total totale overall max maximum
		maximale min minimum only just 约 約 大约 为 為 是 达 达到 可达 在 仅 有`)
	add(proviso, "with without incl including excl excluding mit ohne inkl avec sans")
	add(prose, `stock the a an one all each every any this that these those our your my its their total store box pack package set use
		series parallel black white red blue green grey gray silver der die das dem den einem einer`)
	add(ordinal, `# no n nr top rank week day year january february march april may june july august september october november december`)
	add(conjunction, "and or with without when at but und mit et avec 和 的 及")
	return terms
}
