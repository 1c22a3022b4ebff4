-- Writes each div of paper.md and key.md with a style of word/styles.xml, or as a table of boxes.

local TWIPS_A_MM, LINE_MM, SPACE_MM, MOST_MM_TOGETHER = 56.7, 170, 5, 100
local TAB = pandoc.RawInline("openxml", "<w:r><w:tab/></w:r>")

local function xml(code, ...) return pandoc.RawBlock("openxml", code:format(...)) end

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
  if div.attributes.quick == "1" then return prompt(label, div.content, worth) end
  local title = around({ pandoc.Str(label .. "\u{2002}") }, div.content:remove(1).content, { TAB, pandoc.Str(worth) })
  div.content:insert(1, pandoc.Header(2, words(title)))
  return div.content
end

function divs.part(div)
  return prompt("(" .. div.attributes.label .. ")", div.content:remove(1).content, div.attributes.worth) .. div.content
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

-- A blank's columns: its label, a box for each number across, and its name.
local function columns_of(blank)
  local box = blank.attributes
  local columns = pandoc.List({ { mm = 4 + 1.9 * box.letters, style = "Answer Label", words = words(blank.content) } })
  for _ = 1, tonumber(box.columns) do columns:insert({ mm = tonumber(box.mm) }) end
  columns:insert({ mm = 3.5 + 1.6 * #box.column, style = "Compact", words = { column_name(box.column) } })
  return columns
end

local function width_mm(columns)
  local sum = 0
  for _, column in ipairs(columns) do sum = sum + column.mm end
  return sum
end

local function table_of_boxes(columns, rows)
  local function twips(column) return math.floor(column.mm * TWIPS_A_MM) end
  columns[1].mm = columns[1].mm + LINE_MM - width_mm(columns)
  local grid = table.concat(columns:map(function(column) return ('<w:gridCol w:w="%d"/>'):format(twips(column)) end))
  local blocks = pandoc.List({ xml('<w:tbl><w:tblPr><w:tblW w:w="5000" w:type="pct"/></w:tblPr><w:tblGrid>%s</w:tblGrid>', grid) })
  for row = 1, rows do
    local merge = ('<w:vMerge w:val="%s"/>'):format(row == 1 and "restart" or "continue")
    blocks:insert(xml('<w:tr><w:trPr><w:cantSplit/><w:trHeight w:val="480"/></w:trPr>'))
    for _, column in ipairs(columns) do
      local look = column.words and merge or "<w:tcBorders>" .. BORDERS .. "</w:tcBorders>"
      blocks:insert(xml('<w:tc><w:tcPr><w:tcW w:w="%d" w:type="dxa"/>%s<w:vAlign w:val="center"/></w:tcPr>', twips(column), look))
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
    if not following or following.attributes.rows ~= rows or width_mm(columns .. columns_of(following)) > LINE_MM then
      blocks:extend(table_of_boxes(columns, tonumber(rows)))
      columns = pandoc.List()
    end
  end
  return blocks
end

-- The div around these reads them.
local KEPT = { boxes = true, label = true, option = true, prompt = true, title = true }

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
  local tex = maths.text:gsub("^{}", nothing):gsub("([=<>]) *$", "%1" .. nothing):gsub("& *=", "&" .. nothing .. "=")
  tex = tex:gsub("([_^])([-+*])", "%1{%2}"):gsub("([_^]){([-+*])}", function(place, sign)
    return place .. "{\\text{" .. (({ ["-"] = "−", ["*"] = "∗" })[sign] or sign) .. "}}"
  end)
  maths.text = tex:gsub("\\lvert(.-)\\rvert", function(inside)
    if not inside:gsub("%b{}", ""):find("[{}&]") and not inside:find("\\lvert") then return "\\left|" .. inside .. "\\right|" end
  end)
  return maths
end

return { { Math = formula, Span = span, Table = function(grid) return { grid, GAP } end }, { Div = convert } }
