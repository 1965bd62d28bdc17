"""Lets a repository rule set up packages that toolchain.txt pins."""

SET_UP_ATTRIBUTES = {
    "_pins": attr.label(default = Label(":toolchain.txt")),
    "_script": attr.label(default = Label(":toolchain")),
}

def set_up_prefix(context, *arguments):
    """Runs tools/build/toolchain.

    Args:
      context: Of a rule that has SET_UP_ATTRIBUTES.
      *arguments: For the script.

    Returns:
      The prefix that it prints.
    """
    context.watch(context.attr._pins)
    command = [context.path(context.attr._script)] + list(arguments)
    result = context.execute(command, timeout = 3600, quiet = False)
    if result.return_code != 0:
        fail("Could not set up Skerry's toolchain:\n" + result.stderr)
    return result.stdout.strip()
