#include "input/sheet.h"

#include <math.h>
#include <string.h>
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

enum ns_cell_kind
ns_sheet_kind(const ns_context *ctx, const struct base_sheet *sheet, size_t row, size_t column)
{
    double value;

    return row < sheet->row_count ? ns_sheet_read(ctx, sheet, row, column, &value) : NS_CELL_TEXT;
}

bool
ns_has_extension(const char *path, const char *tokens)
{
    char extension[16] = "";
    size_t end = path != NULL ? strlen(path) : 0;

    if (end > 3 && ns_cell_is_token(path + end - 3, " .gz "))
        end -= 3;
    for (size_t length = 1; length <= end && length < sizeof extension; length++)
        if (path[end - length] == '.')
            return ns_cell_is_token(memcpy(extension, path + end - length, length), tokens);
    return false;
}

bool
ns_sheet_is_comment(const struct base_sheet *sheet, size_t row)
{
    const char *first = base_sheet_text(sheet, row, 0);

    if (sheet->path == NULL)
        return false;
    /* GEO describes a series in lines such as !Sample_title. */
    if (first[0] == '!')
        return ns_cell_has_word(first, "series") || ns_cell_has_word(first, "sample");
    /* A spreadsheet's error values begin a row of data, not a comment. */
    return first[0] == '#' &&
           !ns_cell_is_token(first, " #n/a #div/0! #value! #ref! #name? #num! #null! ");
}
