{% macro field(tag, html, pictures) %}
    <{{ tag }} format="html">
      <text><![CDATA[{{ html.replace("]]>", "]]&gt;") | safe }}]]></text>
      {% for name, content in pictures.items() if name in html %}
      <file name="{{ name }}" path="/" encoding="base64">{{ content }}</file>
      {% endfor %}
    </{{ tag }}>
{%- endmacro %}
<?xml version="1.0" encoding="UTF-8"?>
<!--{{ mark }}-->
<quiz>
{% for category in categories %}
  <question type="category">
    <category>
      <text>$course$/top/{{ category.path }}</text>
    </category>
    <info format="plain_text">
      <text>{{ category.about }}</text>
    </info>
  </question>
  {% for name, question in category.questions.items() %}
  <question type="cloze">
    <name>
      <text>{{ name }}</text>
    </name>
{{ field("questiontext", question.text, question.pictures) }}
{{ field("generalfeedback", question.solution, question.pictures) }}
  </question>
  {% endfor %}
{% endfor %}
</quiz>

