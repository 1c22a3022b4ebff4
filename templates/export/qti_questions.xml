{# Options are numbered on from `before`, as Canvas looks one up among those of all the menus. #}
{% macro choices(options, before, texttype) %}
<render_choice>
  {% for option in options %}
  <response_label ident="{{ before + loop.index }}">
    <material><mattext texttype="{{ texttype }}">{{ option.text }}</mattext></material>
  </response_label>
  {% endfor %}
</render_choice>
{% endmacro %}
{% macro is_right(options, before, response) %}
{% for option in options %}{% if option.is_right %}
<varequal respident="{{ response }}">{{ before + loop.index }}</varequal>
{% endif %}{% endfor %}
{% endmacro %}
{# These come before the scoring: Canvas takes an option's worth from the last that names it. #}
{% macro comments(options, before, response) %}
{% for option in options %}{% if option.feedback %}
<respcondition continue="Yes">
  <conditionvar><varequal respident="{{ response }}">{{ before + loop.index }}</varequal></conditionvar>
  <displayfeedback feedbacktype="Response" linkrefid="{{ before + loop.index }}_fb"/>
</respcondition>
{% endif %}{% endfor %}
{% endmacro %}
{% macro feedback(ident, html) %}
<itemfeedback ident="{{ ident }}_fb">
  <flow_mat><material><mattext texttype="text/html">{{ html }}</mattext></material></flow_mat>
</itemfeedback>
{% endmacro %}
{% macro earlier(menus, count) %}{{ menus[:count] | map("last") | map("length") | sum }}{% endmacro %}
{% macro question(item, ident, title, points) %}
<item ident="{{ ident }}" title="{{ title }}">
  <itemmetadata>
    <qtimetadata>
      <qtimetadatafield>
        <fieldlabel>question_type</fieldlabel>
        <fieldentry>{{ item.type }}_question</fieldentry>
      </qtimetadatafield>
      <qtimetadatafield>
        <fieldlabel>points_possible</fieldlabel>
        <fieldentry>{{ points }}</fieldentry>
      </qtimetadatafield>
    </qtimetadata>
  </itemmetadata>
  <presentation>
    <material><mattext texttype="text/html">{{ item.text }}</mattext></material>
    {% if item.number %}
    <response_str ident="response1" rcardinality="Single">
      <render_fib fibtype="Decimal"><response_label ident="answer1"/></render_fib>
    </response_str>
    {% elif item.options %}
    <response_lid ident="response1" rcardinality="{{ 'Multiple' if item.type == 'multiple_answers' else 'Single' }}">
      {{ choices(item.options, 0, "text/html") }}
    </response_lid>
    {% elif not item.menus %}
    <response_str ident="response1" rcardinality="Single">
      <render_fib><response_label ident="answer1" rshuffle="No"/></render_fib>
    </response_str>
    {% endif %}
    {% for name, options in item.menus %}
    <response_lid ident="response_{{ name }}">
      <material><mattext>{{ name }}</mattext></material>
      {{ choices(options, earlier(item.menus, loop.index0) | int, "text/plain") }}
    </response_lid>
    {% endfor %}
  </presentation>
  <resprocessing>
    <outcomes><decvar maxvalue="100" minvalue="0" varname="SCORE" vartype="Decimal"/></outcomes>
    <respcondition continue="Yes">
      <conditionvar><other/></conditionvar>
      <displayfeedback feedbacktype="Response" linkrefid="general_fb"/>
    </respcondition>
    {{ comments(item.options, 0, "response1") }}
    {% for name, options in item.menus %}
    {{ comments(options, earlier(item.menus, loop.index0) | int, "response_" ~ name) }}
    {% endfor %}
    {% for name, options in item.menus %}
    <respcondition>
      <conditionvar>{{ is_right(options, earlier(item.menus, loop.index0) | int, "response_" ~ name) }}</conditionvar>
      <setvar action="Add" varname="SCORE">{{ "%g" % (100 / loop.length) | round(2) }}</setvar>
    </respcondition>
    {% else %}
    {# One condition only: Canvas takes every numeric condition for a right answer. #}
    <respcondition continue="No">
      <conditionvar>
        {% if item.number %}
        <or>
          <varequal respident="response1">{{ numeral(item.number.centre) }}</varequal>
          <and>
            <vargte respident="response1">{{ numeral(item.number.centre - item.number.margin) }}</vargte>
            <varlte respident="response1">{{ numeral(item.number.centre + item.number.margin) }}</varlte>
          </and>
        </or>
        {% elif item.type == "essay" %}
        <other/>
        {% elif item.type == "multiple_answers" %}
        <and>
          {% for option in item.options %}
          {% set ticked %}<varequal respident="response1">{{ loop.index }}</varequal>{% endset %}
          {% if option.is_right %}{{ ticked }}{% else %}<not>{{ ticked }}</not>{% endif +%}
          {% endfor %}
        </and>
        {% else %}
        {{ is_right(item.options, 0, "response1") }}
        {% for spelling in item.spellings %}
        <varequal respident="response1">{{ spelling }}</varequal>
        {% endfor %}
        {% endif %}
      </conditionvar>
      {% if item.type != "essay" %}
      <setvar action="Set" varname="SCORE">100</setvar>
      {% endif %}
    </respcondition>
    {% endfor %}
  </resprocessing>
  {{ feedback("general", item.solution) }}
  {% for option in item.menus | map("last") | sum(start=item.options | list) %}
  {% if option.feedback %}{{ feedback(loop.index, option.feedback) }}{% endif %}
  {% endfor %}
</item>
{% endmacro %}
<?xml version="1.0" encoding="UTF-8"?>
<questestinterop xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2">
  <assessment ident="{{ quiz }}" title="{{ title }}">
    <section ident="root_section">
      {% for group in groups %}
      {% set ident, points = quiz ~ "_" ~ loop.index, "%g" % group.points %}
      <section ident="{{ ident }}" title="{{ group.title }}">
        <selection_ordering>
          <selection>
            <selection_number>1</selection_number>
            <selection_extension><points_per_item>{{ points }}</points_per_item></selection_extension>
          </selection>
        </selection_ordering>
        {% for item in group.items %}
{{ question(item, ident ~ "_" ~ loop.index, group.title ~ " #" ~ loop.index, points) }}
        {%- endfor %}
      </section>
      {% endfor %}
    </section>
  </assessment>
</questestinterop>
