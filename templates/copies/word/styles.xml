<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
{# Lengths are in twentieths of a point, and sizes in points. Word wants each element in this order. #}
{% macro size(points) %}<w:sz w:val="{{ (2 * points) | int }}"/><w:szCs w:val="{{ (2 * points) | int }}"/>{% endmacro %}
{% macro rule(side, eighths, colour="000000") %}<w:{{ side }} w:val="single" w:sz="{{ eighths }}" w:space="{{ 6 if side == "left" else 1 }}" w:color="{{ colour }}"/>{% endmacro %}
{% macro style(name, before=0, after=80, left=0, hanging=0, align="", points=0, bold=false, italic=false, keep=false, border="", shade="", level=none, own=true, base="Normal") %}
<w:style w:type="paragraph"{% if own %} w:customStyle="1"{% endif %} w:styleId="{{ name | title | replace(" ", "") }}">
  <w:name w:val="{{ name }}"/><w:basedOn w:val="{{ base }}"/><w:qFormat/>
  <w:pPr>
    {% if keep %}<w:keepNext/>{% endif %}
    {% if border %}<w:pBdr>{{ border }}</w:pBdr>{% endif %}
    {% if shade %}<w:shd w:val="clear" w:color="auto" w:fill="{{ shade }}"/>{% endif %}
    {% if level == 1 %}<w:tabs><w:tab w:val="right" w:pos="{{ width - 2 * margin }}"/></w:tabs>{% endif %}
    <w:spacing w:before="{{ before }}" w:after="{{ after }}"/>
    {% if left %}<w:ind w:left="{{ left }}" w:hanging="{{ hanging }}"/>{% endif %}
    {% if align %}<w:jc w:val="{{ align }}"/>{% endif %}
    {% if level is not none %}<w:outlineLvl w:val="{{ level }}"/>{% endif %}
  </w:pPr>
  <w:rPr>{% if bold %}<w:b/><w:bCs/>{% endif %}{% if italic %}<w:i/>{% endif %}{{ size(points) if points }}</w:rPr>
</w:style>
{% endmacro %}
<w:styles xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">
<w:docDefaults>
  <w:rPrDefault><w:rPr>
    <w:rFonts w:ascii="Cambria" w:hAnsi="Cambria" w:cs="Nirmala UI"/>{{ size(10.5) }}<w:lang w:val="en-GB" w:bidi="bn-BD"/>
  </w:rPr></w:rPrDefault>
</w:docDefaults>
<w:style w:type="paragraph" w:default="1" w:styleId="Normal"><w:name w:val="Normal"/><w:qFormat/></w:style>
{{ style("Body Text", own=false) }}
{{ style("First Paragraph", base="BodyText") }}
{{ style("Compact", before=20, after=20) }}
{{ style("Block Text", left=480, own=false) }}
{{ style("Title", after=120, points=19, bold=true, own=false) }}
{{ style("Subtitle", after=20, points=12, own=false) }}
{{ style("heading 1", before=360, points=14, bold=true, keep=true, level=0, own=false) }}
{{ style("heading 2", before=320, points=11.5, bold=true, keep=true, level=1, border=rule("bottom", 6), own=false) }}
{{ style("heading 3", before=140, bold=true, keep=true, level=2, own=false) }}
{{ style("heading 4", before=100, italic=true, keep=true, level=3, own=false) }}
{{ style("Paper Footer", after=0, align="center", points=8.5) }}
{{ style("Source Code", left=240) }}
{{ style("Paper Code", after=0, align="right", points=9) }}
{{ style("Identity", before=280, after=200) }}
{{ style("Centred", align="center") }}
{{ style("Formulas", left=160, border=rule("left", 12, "888888")) }}
{{ style("Part", before=140, left=420, hanging=420, keep=true) }}
{{ style("Options Label", after=20, left=420, keep=true) }}
{{ style("Option", before=40, left=420) }}
{{ style("Answer Label", after=0, align="right") }}
{{ style("Box Name", after=0, points=7.5) }}
{{ style("Answer Box", after=0, align="center") }}
{{ style("Reason", after=40, left=420, italic=true, keep=true) }}
{{ style("Working", after=60, left=640) }}
{{ style("Answer", before=60, left=560, bold=true, border=rule("left", 18)) }}
{{ style("Slip", after=40, left=420, points=9.5) }}
{{ style("Lesson", before=160, shade="EEEEEE") }}
<w:style w:type="paragraph" w:customStyle="1" w:styleId="WorkingSpace">
  <w:name w:val="Working Space"/><w:basedOn w:val="Normal"/>
  <w:pPr><w:spacing w:before="0" w:after="0" w:line="283" w:lineRule="exact"/></w:pPr>
</w:style>
<w:style w:type="character" w:customStyle="1" w:styleId="ColumnName">
  <w:name w:val="Column Name"/><w:rPr><w:color w:val="555555"/>{{ size(7.5) }}</w:rPr>
</w:style>
<w:style w:type="character" w:customStyle="1" w:styleId="VerbatimChar">
  <w:name w:val="Verbatim Char"/><w:rPr><w:rFonts w:ascii="Consolas" w:hAnsi="Consolas"/>{{ size(9) }}</w:rPr>
</w:style>
<w:style w:type="table" w:customStyle="1" w:styleId="Table">
  <w:name w:val="Table"/>
  <w:tblPr>
    <w:jc w:val="center"/>
    <w:tblBorders>{{ rule("top", 8) }}{{ rule("bottom", 8) }}{{ rule("insideH", 2, "BBBBBB") }}{{ rule("insideV", 2, "BBBBBB") }}</w:tblBorders>
    <w:tblCellMar><w:left w:w="80" w:type="dxa"/><w:right w:w="80" w:type="dxa"/></w:tblCellMar>
  </w:tblPr>
  <w:tblStylePr w:type="firstRow"><w:tcPr><w:tcBorders>{{ rule("bottom", 4) }}</w:tcBorders></w:tcPr></w:tblStylePr>
</w:style>
</w:styles>
