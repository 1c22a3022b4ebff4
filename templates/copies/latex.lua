-- Writes each div of paper.md and key.md with the exam class, or a command of mlgen.sty.

-- A table cannot break across pages, so a longer one is cut.
local MOST_ROWS = 38
local settings = {}

local function tex(code) return pandoc.RawInline("latex", code) end

-- One line of source, from pieces of TeX and lists of inlines.
local function line(...)
  local inlines = pandoc.List()
  for _, piece in ipairs({ ... }) do inlines:extend(type(piece) == "string" and { tex(piece) } or piece) end
  return pandoc.Plain(inlines)
end

local function words(blocks) return pandoc.utils.blocks_to_inlines(blocks, { tex("\\par ") }) end

local function joined(blocks, between) return { line(pandoc.utils.blocks_to_inlines(blocks, { tex(between) })) } end

local function is_words(block) return block and (block.t == "Plain" or block.t == "Para") end

-- pandoc leaves an empty line between blocks, so a command joins the paragraph beside it.
local function after(code, blocks)
  blocks = pandoc.List(blocks)
  local first = is_words(blocks[1]) and blocks:remove(1).content or {}
  blocks:insert(1, line(code, first))
  return blocks
end

local function environment(name, blocks)
  blocks = after("\\begin{" .. name .. "}\n", blocks)
  local last = is_words(blocks[#blocks]) and blocks:remove().content or {}
  blocks:insert(line(last, (#last > 0 and "\n" or "") .. "\\end{" .. name .. "}"))
  return blocks
end

local function command(name)
  return function(div) return line("\\" .. name .. "{", words(div.content), "}") end
end

local function inside(name)
  return function(div) return environment(name, div.content) end
end

local function bonus(div) return div.attributes.bonus == "1" and "\\bonus" or "\\" end

local divs = {
  code = command("papercode"), column = command("columnname"), course = command("course"),
  result = command("result"), slip = inside("slip"), logo = command("logo"),
  display = inside("center"), formulas = inside("formulas"), lesson = inside("lesson"),
  questions = inside("questions"), division = inside("EnvFullwidth"), solution = inside("solution"),
  reason = inside("reason"), identity = command("identity"),
}

function divs.setting(div)
  settings[div.attributes.key] = pandoc.MetaInlines(words(div.content))
  return {}
end

function divs.head(div)
  return pandoc.Div(div.content):walk({
    Header = function(title) if title.level == 1 then return line("\\papertitle{", title.content, "}") end end,
  }).content
end

function divs.appendix(div) return after("\\newpage\n", div.content) end

function divs.tally(div) return environment("tally", div.content) end

function divs.space(div) return line("\\workingspace{" .. div.attributes.mm .. "mm}") end

function divs.working(div) return environment("working", joined(div.content, "\\par\n")) end

function divs.blanks(div) return environment("blanks", joined(div.content, "\n")) end

function divs.boxes(div)
  local box = div.attributes
  local size = box.rows .. "}{" .. box.columns
  local opening = size == "1}{1" and "\\answerbox" or "\\answerboxes"
  local ending = size == "1}{1" and "}" or "}{" .. size .. "}"
  return line(opening .. "[" .. box.mm .. "mm]{" .. box.column .. "}{", words(div.content), ending)
end

function divs.options(div)
  local style, blocks = div.attributes.style, pandoc.List()
  local label = line("\\asked{" .. div.attributes.column .. "}{", words(div.content:remove(1).content), "}")
  for _, option in ipairs(div.content) do
    local is_long = #option.content > 1 or not is_words(option.content[1])
    if style == "ticks" and is_long then style = "statements" end
    blocks:extend(after("\\choice ", option.content))
  end
  if style == "statements" then return { label, table.unpack(environment("checkboxes", blocks)) } end
  local listed = environment(style == "ticks" and "oneparcheckboxes" or "oneparchoices", joined(blocks, "\n"))
  return line(label.content, "\n", listed[1].content)
end

function divs.parts(div)
  local blocks, expected = pandoc.List(), 1
  for _, part in ipairs(div.content) do
    local place = tonumber(part.attributes.place)
    local skip = place == expected and "" or "\\setcounter{partno}{" .. place - 1 .. "}\n"
    blocks:extend(after(skip .. bonus(part) .. "part[" .. part.attributes.points .. "] ", part.content))
    expected = place + 1
  end
  return environment("parts", blocks)
end

function divs.exercise(div)
  local points = "[" .. div.attributes.points .. "] "
  if div.attributes.quick == "1" then return after(bonus(div) .. "question" .. points, div.content) end
  local title = words(div.content:remove(1).content)
  div.content:insert(1, line("%" .. ("-"):rep(79) .. "\n" .. bonus(div) .. "titledquestion{", title, "}" .. points:sub(1, -2)))
  return div.content
end

-- The div around these reads them.
local KEPT = { label = true, option = true, part = true, title = true }

local function convert(div)
  local name = div.classes[1]
  if not KEPT[name] then return divs[name] and divs[name](div) or div.content end
end

local function tabular(grid)
  local columns, rows, tables = "", pandoc.List(), pandoc.List()
  for _, spec in ipairs(grid.colspecs) do
    local letter = spec[1]:sub(6, 6)
    columns = columns .. (grid.classes[1] and ("%s{%.2f}"):format(letter, spec[2]) or letter:lower())
  end
  local function source(row)
    local inlines, is_tall = pandoc.List({ tex("  ") }), false
    for place, cell in ipairs(row.cells) do
      local has_lines = false
      local content = pandoc.Span(words(cell.contents)):walk({
        RawInline = function(raw) is_tall = is_tall or raw.text:find("displaystyle") or raw.text:find("matrix}") end,
        LineBreak = function() has_lines = true return tex("\\\\{}") end,
      }).content
      inlines:extend((has_lines and line("\\stacked{", content, "}") or line(content)).content)
      inlines:insert(tex(place < #row.cells and " & " or is_tall and " \\\\ \\addlinespace\n" or " \\\\\n"))
    end
    return inlines
  end
  for _, body in ipairs(grid.bodies) do rows:extend(body.body) end
  local most_rows = grid.classes[1] and MOST_ROWS // 3 or MOST_ROWS
  for first = 1, math.max(#rows, 1), most_rows do
    local inlines = pandoc.List({ tex("\\begin{datatable}{" .. columns .. "}\n") })
    for _, row in ipairs(grid.head.rows) do inlines:extend(line(source(row), "  \\midrule\n").content) end
    for place = first, math.min(first + most_rows - 1, #rows) do inlines:extend(source(rows[place])) end
    tables:insert(line(inlines, "\\end{datatable}"))
  end
  return tables
end

-- These words would end the verbatim environment, and let the rest of the code run as TeX.
local function code(block)
  if not block.text:find("\\end%s*{verbatim}") then return pandoc.CodeBlock(block.text) end
  local lines = pandoc.List()
  for each in (block.text .. "\n"):gmatch("(.-)\n") do lines:insert(pandoc.Para({ pandoc.Code(each) })) end
  return lines
end

local function span(element)
  if element.classes:includes("fill") then
    return tex(" \\blankline{" .. (element.classes:includes("name") and 85 or 35) .. "mm} ")
  end
  return element.classes:includes("fact") and line(element.content, "\\qquad{}").content or element.content
end

local function picture(image)
  return tex("\\includegraphics[width=" .. image.attributes.width .. ",max width=\\linewidth]{" .. image.src .. "}")
end

-- After \\, TeX would take a star for part of the command.
local function star(text)
  if text.text:sub(1, 1) == "*" then return { tex("{}"), text } end
end

-- Word by word, so that the line can break.
local function struck(element)
  local inlines = pandoc.List()
  for _, each in ipairs(element.content) do
    inlines:extend(each.t == "Space" and { each } or line("\\struck{", { each }, "}").content)
  end
  return inlines
end

local function heading(title)
  local name = title.level <= 2 and "\\section*{" or "\\subsection*{"
  return line(name, title.content, "}")
end

return {
  {
    Span = span, Image = picture, Str = star, CodeBlock = code,
    Math = function(formula) if formula.mathtype == "InlineMath" then return tex("$" .. formula.text .. "$") end end,
    Strikeout = struck,
  },
  { Table = tabular },
  { Div = convert },
  { Header = heading, Meta = function() return settings end },
}
