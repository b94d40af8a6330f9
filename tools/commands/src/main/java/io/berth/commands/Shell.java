package io.berth.commands;

import io.berth.api.BackendRuntime;
import io.berth.api.source.SourceInstaller;
import java.io.PrintStream;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * The shell session that a command was typed into.
 *
 * @param installer null if no bundle provides it
 * @param directory what names of files are relative to
 * @param out for results
 * @param err for warnings beside results that a program reads
 * @param warnings for warnings beside results that a person reads
 */
public record Shell(
        BackendRuntime runtime,
        @Nullable SourceInstaller installer,
        Path directory,
        PrintStream out,
        PrintStream err,
        PrintStream warnings) {}
