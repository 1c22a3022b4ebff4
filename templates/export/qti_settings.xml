<?xml version="1.0" encoding="UTF-8"?>
<quiz identifier="{{ quiz }}" xmlns="http://canvas.instructure.com/xsd/cccv1p0">
  <title>{{ title }}</title>
  <description>{% filter forceescape %}<p>{{ description }}</p>{% endfilter %}</description>
  <shuffle_answers>false</shuffle_answers>
  <quiz_type>assignment</quiz_type>
  <points_possible>{{ "%g" % groups | sum(attribute="points") }}</points_possible>
  <available>false</available>
</quiz>
