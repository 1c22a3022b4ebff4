-- Writes each div of paper.md and key.md with a style of word/styles.xml, or as a table of boxes.

local TWIPS_A_MM, USUAL_LINE_MM, SPACE_MM, MOST_MM_TOGETHER, MOST_ROWS_TOGETHER = 56.7, 170, 5, 100, 38
local line_mm, text_size, is_key
local TAB = pandoc.RawInline("openxml", "<w:r><w:tab/></w:r>")

local function xml(code, ...) return pandoc.RawBlock("openxml", code:format(...)) end

-- For word_page.py. `together` keeps blocks on one page, and `lead` with the next block as well.
local marks = 0
local function kept(how, blocks)
  marks = marks + 1
  return pandoc.List({ xml("<?%s %d?>", how, marks) }) .. pandoc.List(blocks) .. { xml("<?end %d?>", marks) }
end

-- A key's solutions may run over the page.
local function asked(blocks) return is_key and blocks or kept("together", blocks) end

local function is_words(block) return block and (block.t == "Plain" or block.t == "Para") end

local function words(blocks) return pandoc.utils.blocks_to_inlines(blocks, { pandoc.Space() }) end

-- Code and tables among the paragraphs keep their own styles.
local function styled(style, blocks)
  return pandoc.List(blocks):map(function(block)
    return is_words(block) and pandoc.Div(pandoc.Para(block.content), { ["custom-style"] = style }) or block
  end)
end

-- Puts inlines before and after the first paragraph.
local function around(before, blocks, ending)
  blocks = pandoc.List(blocks)
  local first = is_words(blocks[1]) and blocks:remove(1).content or {}
  blocks:insert(1, pandoc.Para(pandoc.List(before) .. pandoc.List(first) .. pandoc.List(ending or {})))
  return blocks
end

local function column_name(name) return pandoc.Span({ pandoc.Str(name) }, { ["custom-style"] = "Column Name" }) end

local function prompt(label, blocks, worth)
  local points = { pandoc.Str("\u{2002}[" .. worth:gsub(" ", "\u{a0}") .. "]") }
  blocks = around({ pandoc.Strong(label), TAB }, blocks, points)
  return styled("Part", { blocks:remove(1) }) .. blocks
end

local divs = {}
for name, style in pairs({
  code = "Paper Code", course = "Subtitle", display = "Centred", formulas = "Formulas",
  identity = "Identity", lesson = "Lesson", logo = "Body Text", reason = "Reason",
  result = "Answer", slip = "Slip", working = "Working",
}) do
  divs[name] = function(div) return styled(style, div.content) end
end

function divs.setting() return {} end

divs.line = divs.setting

function divs.division(div) return kept("lead", div.content) end

function divs.head(div)
  return pandoc.Div(div.content):walk({
    Header = function(title) if title.level == 1 then return styled("Title", { pandoc.Para(title.content) }) end end,
  }).content
end

function divs.appendix(div)
  div.content:insert(1, xml('<w:p><w:r><w:br w:type="page"/></w:r></w:p>'))
  return div.content
end

function divs.exercise(div)
  local label, worth = div.attributes.label .. ".", div.attributes.worth
  if div.attributes.quick == "1" then return asked(prompt(label, div.content, worth)) end
  local title = around({ pandoc.Str(label .. "\u{2002}") }, div.content:remove(1).content, { TAB, pandoc.Str(worth) })
  local blocks, data = pandoc.List({ pandoc.Header(2, words(title)) }) .. div.content, pandoc.List()
  for place, block in ipairs(blocks) do
    if block.t == "Div" and block.classes[1] == "parts" then
      return kept("lead", data) .. block.content .. { table.unpack(blocks, place + 1) }
    end
    data:insert(block)
  end
  return asked(blocks)
end

function divs.part(div)
  local label = "(" .. div.attributes.label .. ")"
  return asked(prompt(label, div.content:remove(1).content, div.attributes.worth) .. div.content)
end

function divs.column(div)
  return styled("Answer Label", { pandoc.Para({ column_name(pandoc.utils.stringify(div)) }) })
end

-- Empty lines, so that Enter and Delete change the room.
function divs.space(div)
  local mm = tonumber(div.attributes.mm)
  local line = '<w:p><w:pPr><w:pStyle w:val="WorkingSpace"/>%s</w:pPr></w:p>'
  return xml(line:format(mm > MOST_MM_TOGETHER and "" or "<w:keepNext/>"):rep(math.ceil(mm / SPACE_MM)))
end

function divs.options(div)
  local style, label = div.attributes.style, words(div.content:remove(1).content)
  local line, rest = pandoc.List({ column_name(div.attributes.column), pandoc.Str("\u{2002}") }) .. label, pandoc.List()
  local is_listed = style == "statements"
  for _, option in ipairs(div.content) do
    is_listed = is_listed or #option.content > 1 or not is_words(option.content[1])
  end
  for _, option in ipairs(div.content) do
    local blocks = around({ pandoc.Str(style == "lettered" and "" or "☐\u{a0}") }, option.content)
    if is_listed then
      rest:extend(styled("Option", blocks))
    else
      line:extend({ pandoc.Str("\u{2003}"), pandoc.Space() })
      line:extend(blocks[1].content)
    end
  end
  return styled(is_listed and "Options Label" or "Option", { pandoc.Para(line) }) .. rest
end

-- Word would join two tables that touch.
local GAP = xml('<w:p><w:pPr><w:spacing w:before="0" w:after="0" w:line="100" w:lineRule="exact"/></w:pPr></w:p>')
local BORDERS = ("top left bottom right"):gsub("%a+", '<w:%0 w:val="single" w:sz="6" w:color="000000"/>')

-- A blank's columns: its label, and a box for each number across. The first box holds its name.
local function columns_of(blank)
  local box = blank.attributes
  local columns = pandoc.List({ { mm = 5 + 0.21 * text_size * box.letters, style = "Answer Label", words = words(blank.content) } })
  for _ = 1, tonumber(box.columns) do columns:insert({ mm = box.mm * math.min(1, line_mm / USUAL_LINE_MM) }) end
  columns[2].name = box.column
  return columns
end

local function width_mm(columns)
  local sum = 0
  for _, column in ipairs(columns) do sum = sum + column.mm end
  return sum
end

local function table_of_boxes(columns, rows)
  local function twips(column) return math.floor(column.mm * TWIPS_A_MM) end
  columns[1].mm = columns[1].mm + line_mm - width_mm(columns)
  local grid = table.concat(columns:map(function(column) return ('<w:gridCol w:w="%d"/>'):format(twips(column)) end))
  local blocks = pandoc.List({ xml('<w:tbl><w:tblPr><w:tblW w:w="5000" w:type="pct"/></w:tblPr><w:tblGrid>%s</w:tblGrid>', grid) })
  for row = 1, rows do
    local merge = ('<w:vMerge w:val="%s"/>'):format(row == 1 and "restart" or "continue")
    blocks:insert(xml('<w:tr><w:trPr><w:cantSplit/><w:trHeight w:val="520"/></w:trPr>'))
    for _, column in ipairs(columns) do
      local look = column.words and merge or "<w:tcBorders>" .. BORDERS .. "</w:tcBorders>"
      blocks:insert(xml('<w:tc><w:tcPr><w:tcW w:w="%d" w:type="dxa"/>%s<w:vAlign w:val="center"/></w:tcPr>', twips(column), look))
      if row == 1 and column.name then blocks:extend(styled("Box Name", { pandoc.Para({ column_name(column.name) }) })) end
      local has_words = row == 1 and column.words and #column.words > 0
      blocks:extend(has_words and styled(column.style, { pandoc.Para(column.words) }) or { xml('<w:p><w:pPr><w:pStyle w:val="AnswerBox"/></w:pPr></w:p>') })
      blocks:insert(xml("</w:tc>"))
    end
    blocks:insert(xml("</w:tr>"))
  end
  return blocks .. { xml("</w:tbl>"), GAP }
end

-- Blanks of one height stand side by side while they fit.
function divs.blanks(div)
  local blocks, columns = pandoc.List(), pandoc.List()
  for place, blank in ipairs(div.content) do
    local rows, following = blank.attributes.rows, div.content[place + 1]
    columns:extend(columns_of(blank))
    if not following or following.attributes.rows ~= rows or width_mm(columns .. columns_of(following)) > line_mm then
      blocks:extend(table_of_boxes(columns, tonumber(rows)))
      columns = pandoc.List()
    end
  end
  return blocks
end

-- The div around these reads them.
local KEPT = { boxes = true, label = true, option = true, parts = true, prompt = true, title = true }

local function convert(div)
  local name = div.classes[1]
  if not KEPT[name] then return divs[name] and divs[name](div) or div.content end
end

local function span(element)
  if element.classes:includes("fill") then
    return pandoc.Str(" " .. ("_"):rep(element.classes:includes("name") and 48 or 20) .. "\u{2003}")
  end
  if element.classes:includes("fact") then return element.content .. { pandoc.Str("\u{2003}\u{2003}") } end
end

-- LibreOffice shows ¿ for a sign with nothing beside it, and for a bar that it cannot pair.
local function formula(maths)
  local nothing = "\\text{\u{200b}}"
  local tex = maths.text:gsub("^{}", nothing):gsub("& *=", "&" .. nothing .. "=")
  tex = tex:gsub("([_^])([-+*])", "%1{%2}"):gsub("([_^]){([-+*])}", function(place, sign)
    return place .. "{\\text{" .. (({ ["-"] = "−", ["*"] = "∗" })[sign] or sign) .. "}}"
  end)
  tex = tex:gsub("([=<>+-]) *$", "%1" .. nothing)
  for _, ending in ipairs({ "[),]", "\\right" }) do
    tex = tex:gsub("([-+]) *(" .. ending .. ")", "%1" .. nothing .. "%2")
  end
  maths.text = tex:gsub("\\lvert(.-)\\rvert", function(inside)
    if not inside:gsub("%b{}", ""):find("[{}&]") and not inside:find("\\lvert") then return "\\left|" .. inside .. "\\right|" end
  end)
  return maths
end

local function take_setting(div)
  if div.classes[1] == "line" then
    line_mm, text_size = div.attributes.width * 20 / TWIPS_A_MM, tonumber(div.attributes.size)
  end
  is_key = is_key or div.attributes.key == "answers"
end

-- A table stays whole, and with the sentence before it.
local function tables(blocks)
  local result = pandoc.List()
  for _, block in ipairs(blocks) do
    if block.t == "Table" then
      local scale, rows = block.attributes.scale, #(block.bodies[1] and block.bodies[1].body or {})
      local sized = pandoc.List({ block, GAP })
      if scale then sized:insert(1, xml("<?size %d?>", math.max(12, math.floor(2 * text_size * scale)))) end
      if is_words(result[#result]) then result:extend(kept("lead", { result:remove() })) end
      result:extend(rows <= MOST_ROWS_TOGETHER and kept("together", sized) or sized)
    else
      result:insert(block)
    end
  end
  return result
end

return { { Div = take_setting }, { Math = formula, Span = span, Blocks = tables }, { Div = convert } }
