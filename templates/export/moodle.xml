{% macro content(html, pictures) %}
      <text><![CDATA[{{ html.replace("]]>", "]]&gt;") | safe }}]]></text>
      {% for name, content in pictures.items() if "/" ~ name in html %}
      <file name="{{ name }}" path="/" encoding="base64">{{ b64encode(content).decode() }}</file>
      {% endfor %}
{% endmacro %}
{% macro field(tag, html, pictures) %}
    <{{ tag }} format="html">
{{ content(html, pictures) }}    </{{ tag }}>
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
  {% set asked = question.asked %}
  <question type="{{ asked.type }}">
    <name>
      <text>{{ name }}</text>
    </name>
{{ field("questiontext", asked.text, question.pictures) }}
{{ field("generalfeedback", question.solution, question.pictures) }}
    {% if asked.type != "cloze" %}
    <defaultgrade>{{ "%g" % question.points }}</defaultgrade>
    {% endif %}
    {% for tag, value in asked.settings.items() %}
    <{{ tag }}>{{ value }}</{{ tag }}>
    {% endfor %}
    {% if asked.for_grader %}
{{ field("graderinfo", asked.for_grader, question.pictures) }}
    {% endif %}
    {% for answer in asked.answers %}
    {% set is_html = asked.type == "multichoice" %}
    <answer fraction="{{ "%.7g" % answer.percent }}" format="{{ 'html' if is_html else 'plain_text' }}">
      {% if is_html %}
{{ content(answer.text, question.pictures) }}
      {% else %}
      <text>{{ answer.text }}</text>
      {% endif %}
{{ field("feedback", answer.feedback, question.pictures) }}
      {% if answer.tolerance %}
      <tolerance>{{ answer.tolerance }}</tolerance>
      {% endif %}
    </answer>
    {% endfor %}
  </question>
  {% endfor %}
{% endfor %}
</quiz>

