#include "graph/program.h"

#include "base/memory.h"

#define KEEP UINT32_MAX

struct compiler {
    const struct ab_logic *logic;
    struct ab_program *program;
    uint32_t *last_use;  /* of each gate: its last reader, KEEP for an output, 0 if unused */
    ab_literal *operand; /* of each gate: its register */
    uint32_t *free_list; /* registers whose values are no longer needed */
    size_t free_count;
    uint32_t previous; /* the gate of the last instruction, or KEEP */
};

static void
note_use(struct compiler *compiler, ab_literal operand, uint32_t reader)
{
    uint32_t *last = &compiler->last_use[ab_literal_gate(operand)];

    *last = BASE_MAX(*last, reader);
}

/* Returns the number of instructions. */
static size_t
find_uses(struct compiler *compiler, const ab_literal *outputs)
{
    size_t length = 0;

    for (uint32_t i = 0; i < compiler->program->output_count; i++)
        note_use(compiler, outputs[i], KEEP);
    for (uint32_t g = (uint32_t)compiler->logic->count; g-- > 0;) {
        const struct ab_gate *gate = &compiler->logic->gates[g];
        if (compiler->last_use[g] != 0 && ab_has_operands(gate)) {
            note_use(compiler, gate->left, g);
            note_use(compiler, gate->right, g);
            length++;
        }
    }
    return length;
}

static ab_literal
operand_of(const struct compiler *compiler, ab_literal literal)
{
    return compiler->operand[ab_literal_gate(literal)] ^ (literal & 1);
}

/* Reusing registers keeps a rule of a million gates within the cache. */
static void
release_after(struct compiler *compiler, ab_literal operand, uint32_t reader)
{
    uint32_t g = ab_literal_gate(operand);

    if (compiler->last_use[g] == reader && ab_has_operands(&compiler->logic->gates[g])) {
        compiler->free_list[compiler->free_count++] = compiler->operand[g] / 2;
        compiler->last_use[g] = 0;
    }
}

static void
emit(struct compiler *compiler, uint32_t g)
{
    const struct ab_gate *gate = &compiler->logic->gates[g];
    struct ab_program *program = compiler->program;

    release_after(compiler, gate->left, g);
    release_after(compiler, gate->right, g);
    uint32_t result = compiler->free_count > 0 ? compiler->free_list[--compiler->free_count]
                                               : program->register_count++;
    struct ab_instruction *step = &program->code[program->length++];
    bool swapped = ab_literal_gate(gate->right) == compiler->previous;
    *step = (struct ab_instruction){
        gate->kind, result, operand_of(compiler, swapped ? gate->right : gate->left),
        operand_of(compiler, swapped ? gate->left : gate->right),
        .chained = swapped || ab_literal_gate(gate->left) == compiler->previous};
    if (step->chained)
        step[-1].passing =
            compiler->last_use[compiler->previous] == 0 && step->left / 2 != step->right / 2;
    compiler->previous = g;
    compiler->operand[g] = 2 * result;
}

static void
translate(struct compiler *compiler, const ab_literal *variable_operand, const ab_literal *outputs)
{
    for (uint32_t g = 0; g < compiler->logic->count; g++) {
        const struct ab_gate *gate = &compiler->logic->gates[g];
        if (gate->kind == AB_GATE_VARIABLE)
            compiler->operand[g] = variable_operand[gate->left];
        else if (ab_has_operands(gate) && compiler->last_use[g] != 0)
            emit(compiler, g);
    }
    for (uint32_t i = 0; i < compiler->program->output_count; i++)
        compiler->program->outputs[i] = operand_of(compiler, outputs[i]);
}

ab_status
ab_program_compile(ab_context *ctx, const ab_network *network, const struct ab_logic *logic,
                   const uint32_t *inputs, uint32_t input_count, const ab_literal *outputs,
                   uint32_t output_count, struct ab_program *program)
{
    struct compiler compiler = {.logic = logic,
                                .program = program,
                                .previous = KEEP,
                                .last_use = BASE_NEW(ctx, uint32_t, logic->count),
                                .operand = BASE_NEW(ctx, ab_literal, logic->count),
                                .free_list = BASE_NEW(ctx, uint32_t, logic->count)};
    ab_literal *variable_operand = BASE_NEW(ctx, ab_literal, network->variable_count);

    *program = (struct ab_program){.input_count = input_count,
                                   .register_count = 1 + input_count,
                                   .output_count = output_count};
    bool made = compiler.last_use && compiler.operand && compiler.free_list && variable_operand;
    if (made) {
        for (uint32_t v = 0; v < network->variable_count; v++)
            variable_operand[v] = network->variables[v].fixed == 1 ? AB_TRUE : AB_FALSE;
        for (uint32_t i = 0; i < input_count; i++)
            variable_operand[inputs[i]] = 2 * (1 + i);
        program->code = BASE_NEW(ctx, struct ab_instruction, find_uses(&compiler, outputs));
        program->outputs = BASE_NEW(ctx, ab_literal, output_count);
        made = program->code != NULL && program->outputs != NULL;
    }
    if (made)
        translate(&compiler, variable_operand, outputs);
    else
        ab_program_clear(program);
    base_free(compiler.last_use);
    base_free(compiler.operand);
    base_free(compiler.free_list);
    base_free(variable_operand);
    return made ? AB_OK : AB_ERR_NO_MEMORY;
}

void
ab_program_clear(struct ab_program *program)
{
    base_free(program->code);
    base_free(program->outputs);
    *program = (struct ab_program){0};
}
