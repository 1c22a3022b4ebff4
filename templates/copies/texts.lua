-- Runs first, for both programs. It reads the texts, which arrive as raw HTML, and sizes tables.

local LONGEST_WORD_EMS = 8
-- In ems of the text. These suit LaTeX, which finds the true widths itself.
local line_ems, letter_ems, padding_ems, equation_em = 42, 0.52, 1.4, 1

-- Word's line is the reference document's, whose font may be a wide one.
local function take_line(div)
  local line = div.classes[1] == "line" and div.attributes
  if line then
    line_ems, letter_ems, padding_ems, equation_em = line.width / line.size, 0.62, 1.1, line.equations / line.size
  end
end

local function read(raw)
  return pandoc.read(raw.text:gsub("^<br>$", "<span><br></span>"), "html").blocks
end

local function is_words(block)
  return block.t == "Plain" or block.t == "Para"
end

-- A text's first paragraph runs on in its line, and the rest follows as blocks.
local function read_paragraph(paragraph)
  local line, blocks = pandoc.List(), pandoc.List()
  local function end_line()
    if #line > 0 then blocks:insert(pandoc[paragraph.t](line)) end
    line = pandoc.List()
  end
  for _, inline in ipairs(paragraph.content) do
    if inline.t == "RawInline" then
      for place, block in ipairs(read(inline)) do
        if place == 1 and is_words(block) then
          line:extend(block.content)
        else
          end_line()
          blocks:insert(block.t == "Plain" and pandoc.Para(block.content) or block)
        end
      end
    else
      line:insert(inline)
    end
  end
  end_line()
  return blocks
end

local function read_words(element)
  return element:walk({ RawInline = function(raw) return pandoc.utils.blocks_to_inlines(read(raw)) end })
end

-- How wide the longest line of a cell is, and its widest piece that cannot be broken.
local function measure(cell)
  local widest, line, piece = 0, 0, 0
  local function add(ems, unbroken)
    line, piece = line + ems, math.max(piece, unbroken)
    widest = math.max(widest, line)
  end
  local function word(text)
    local _, narrow = text.text:gsub("[.,:]", "")
    local ems = letter_ems * (utf8.len(text.text) - narrow / 2)
    add(ems, math.min(ems, LONGEST_WORD_EMS))
  end
  pandoc.Div(cell.contents):walk({
    Str = word,
    Code = word,
    Space = function() add(letter_ems / 2, 0) end,
    LineBreak = function() line = 0 end,
    Span = function(span)
      local ems = equation_em * (span.attributes.ems or 0)
      add(ems, ems)
    end,
    Image = function(image) add(image.attributes.width:match("%d+") / 3.7, LONGEST_WORD_EMS) end,
  })
  return widest + padding_ems, piece + padding_ems
end

-- Gives each column its share of the line. A table whose text must wrap gets the class `wraps`,
-- and one that is too wide even then gets the `scale` at which it fits.
local function size_columns(grid)
  local rows, most, least, all_most, all_least = pandoc.List(), {}, {}, 0, 0
  rows:extend(grid.head.rows)
  for _, body in ipairs(grid.bodies) do rows:extend(body.body) end
  for column = 1, #grid.colspecs do
    most[column], least[column] = 3, 3
    for _, row in ipairs(rows) do
      local whole, piece = measure(row.cells[column])
      most[column], least[column] = math.max(most[column], whole), math.max(least[column], piece)
    end
    all_most, all_least = all_most + most[column], all_least + least[column]
  end
  local wraps = all_most > line_ems and all_most > all_least
  local kept = wraps and math.max(line_ems - all_least, 0) / (all_most - all_least) or 1
  local specs = {}
  for column, spec in ipairs(grid.colspecs) do
    local ems = least[column] + kept * (most[column] - least[column])
    local alignment = spec[1] == "AlignDefault" and "AlignCenter" or spec[1]
    if rows[1].cells[column].attr.classes:includes("left") then alignment = "AlignLeft" end
    specs[column] = { alignment, ems / math.max(line_ems, all_least) }
  end
  grid.colspecs, grid.classes = specs, { wraps and "wraps" or nil }
  if all_least > line_ems then grid.attributes.scale = tostring(line_ems / all_least) end
  return grid
end

-- A formula that fits on a line by itself, with its punctuation, is displayed.
local function display(div)
  local line = div.classes:includes("display") and div.content[1].content
  local formula = line and line[1].t == "Span" and line[1].attributes
  local stop = formula and pandoc.utils.stringify(line)
  if formula and #line == 1 + #stop and stop:match("^[.,]?$") and equation_em * formula.ems <= line_ems then
    return pandoc.Para({ pandoc.Math("DisplayMath", formula.tex .. stop) })
  end
end

local function formula(span)
  local tex = span.attributes.tex
  if not tex then return end
  local is_tall = tex:find("\\frac") or tex:find("\\sum") or tex:find("\\prod") or tex:find("\\int")
  local is_full_size = is_tall and span.attributes.set == "full" and FORMAT:match("latex")
  return pandoc.Math("InlineMath", (is_full_size and "\\displaystyle " or "") .. tex)
end

local function without_name(element)
  element.identifier = ""
  return element
end

return {
  { Div = take_line, Strong = read_words, Emph = read_words, Header = read_words },
  { Para = read_paragraph, Plain = read_paragraph },
  { Table = size_columns, Div = display, Header = without_name },
  { Span = formula },
}
