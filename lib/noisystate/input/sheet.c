#include "input/sheet.h"

#include <math.h>
#include <sys/stat.h>

struct ns_source
ns_source_of(const char *path)
{
    struct stat info;

    if (stat(path, &info) != 0 || !S_ISREG(info.st_mode))
        return (struct ns_source){0};
    return (struct ns_source){info.st_dev, info.st_ino};
}

enum ns_cell_kind
ns_sheet_read(const ns_context *ctx, const struct base_sheet *sheet, size_t row, size_t column,
              double *value)
{
    if (sheet->numbers == NULL || row == 0 || column >= sheet->rows[row].width ||
        sheet->numbers[column] == NULL)
        return ns_cell_read(ctx, base_sheet_text(sheet, row, column), value);
    *value = sheet->numbers[column][row - 1];
    return isnan(*value) ? NS_CELL_MISSING : NS_CELL_WHOLE;
}

bool
ns_sheet_is_comment(const struct base_sheet *sheet, size_t row)
{
    const char *first = base_sheet_text(sheet, row, 0);

    /* A spreadsheet's error values begin a row of data, not a comment. */
    return sheet->path != NULL && first[0] == '#' &&
           !ns_cell_is_token(first, " #n/a #div/0! #value! #ref! #name? #num! #null! ");
}
