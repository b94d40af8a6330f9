package io.berth.backend.tensorflow;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.tensorflow.proto.OpDef;

/** Knows which ops of a list TensorFlow will not run eagerly, and what took their places. */
final class Obsolescence {
    /** The graph version of TensorFlow 2.18. An op that ends at a later one is left for TensorFlow to refuse. */
    private static final int GRAPH_VERSION = 1994;

    /** The successors whose names follow no pattern. */
    private static final Map<String, String> RENAMED = Map.of(
            "Variable", "VarHandleOp",
            "VariableV2", "VarHandleOp",
            "TemporaryVariable", "VarHandleOp",
            "DestroyTemporaryVariable", "DestroyResourceOp",
            "IsVariableInitialized", "VarIsInitializedOp");

    private final Set<String> runnable;

    Obsolescence(List<OpDef> ops) {
        runnable = ops.stream()
                .filter(op -> !isRemoved(op) && reference(op).isEmpty())
                .map(OpDef::getName)
                .collect(Collectors.toSet());
    }

    /** Returns why an op does not run and what to use, or null if it runs. */
    @Nullable
    String refusal(OpDef op) {
        if (isRemoved(op)) {
            return "TensorFlow has removed it: " + op.getDeprecation().getExplanation();
        }
        return reference(op)
                .map(argument -> "TensorFlow does not run it eagerly, because '" + argument + "' is a reference"
                        + successor(op.getName()).map(name -> "; use " + name).orElse(""))
                .orElse(null);
    }

    private Optional<String> successor(String op) {
        return Stream.of(
                        RENAMED.getOrDefault(op, ""),
                        "Resource" + op,
                        op + "V2",
                        op + "VariableOp",
                        op.replaceFirst("^Ref", ""))
                .filter(runnable::contains)
                .findFirst();
    }

    private static boolean isRemoved(OpDef op) {
        return op.hasDeprecation() && op.getDeprecation().getVersion() <= GRAPH_VERSION;
    }

    private static Optional<String> reference(OpDef op) {
        return Stream.concat(op.getInputArgList().stream(), op.getOutputArgList().stream())
                .filter(OpDef.ArgDef::getIsRef)
                .map(OpDef.ArgDef::getName)
                .findFirst();
    }
}
