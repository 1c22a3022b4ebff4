<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships">
  <w:body>
    <w:sectPr>
      <w:footerReference w:type="default" r:id="rId9"/>
      <w:pgSz w:w="{{ width }}" w:h="{{ height }}"/>
      <w:pgMar w:top="{{ margin }}" w:right="{{ margin }}" w:bottom="1140" w:left="{{ margin }}" w:header="500" w:footer="560" w:gutter="0"/>
    </w:sectPr>
  </w:body>
</w:document>
