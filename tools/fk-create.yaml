version: 1
tools:
- name: create_document
  description: Make a Word, Excel, PowerPoint or PDF file from Markdown, or a workbook from CSV text. Use it instead of writing such a file yourself.
  words: [create, make, write, generate, new, report, letter, slides, presentation, spreadsheet, docx, xlsx, pptx, export]
  safety: reversible
  inputs:
    text: {type: string, required: true, description: 'Markdown; for a workbook, CSV or Markdown tables. On slides, each ## heading starts one.'}
    output: {type: path, access: write, required: true, description: 'The file to make: .docx, .xlsx, .pptx or .pdf.'}
  stdin: text
  preview: [fk-create, --preview, --stdin=content, '--output={output}']
  apply: [fk-create, --apply, --stdin=content, '--output={output}']
  output: records
  journal: self
  boundary: self
  examples:
  - {args: {text: '# Hello', output: a.docx}, contains: a.docx}
- name: create_convert
  description: Turn a Markdown, CSV or description file into a Word, Excel, PowerPoint or PDF file.
  words: [convert, turn into, markdown, csv, export, docx, xlsx]
  safety: reversible
  inputs:
    path: {type: path, access: read, required: true, description: The file to convert.}
    output: {type: path, access: write, required: true, description: 'The file to make: .docx, .xlsx, .pptx or .pdf.'}
  preview: [fk-create, --preview, '--output={output}', --, '{path}']
  apply: [fk-create, --apply, '--output={output}', --, '{path}']
  output: records
  journal: self
  boundary: self
  timeout: 5m
  examples:
  - {files: {a.csv: "n\n1\n"}, args: {path: a.csv, output: a.xlsx}, contains: a.xlsx}
