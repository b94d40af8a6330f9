package io.berth.commands.verify;

import io.berth.api.op.DataType;
import io.berth.api.op.OpSpec;
import io.berth.call.tensor.Elements;
import io.berth.commands.verify.Sample.Form;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.StringJoiner;

/** One call to make. Its inputs follow from the seed, so every run makes the same calls. */
record Trial(OpSpec op, Map<String, Object> attributes, List<Form> forms, Values values, int seed) {
    /** What the inputs hold. */
    enum Values {
        /** Small and above zero, which most ops accept. */
        POSITIVE("positive values"),
        MIXED("values of both signs"),
        /** Past what {@code exp} can take in any type. */
        LARGE("large values"),
        NAN("NaN among the values"),
        INFINITE("infinities among the values");

        private final String description;

        Values(String description) {
            this.description = description;
        }
    }

    Trial with(Values other) {
        return new Trial(op, attributes, forms, other, seed);
    }

    Trial reseeded(int other) {
        return new Trial(op, attributes, forms, values, other);
    }

    long elements() {
        return forms.stream().mapToLong(Form::count).sum();
    }

    List<Sample> inputs() {
        SplittableRandom random = new SplittableRandom(seed);
        return forms.stream().map(form -> input(form, random)).toList();
    }

    @Override
    public String toString() {
        StringJoiner text = new StringJoiner(", ", op.name() + "(", ")");
        forms.forEach(form -> text.add(form.toString()));
        attributes.forEach((name, value) -> text.add(name + "=" + value));
        return text + (forms.isEmpty() ? "" : " with " + values.description);
    }

    private Sample input(Form form, SplittableRandom random) {
        Elements elements = new Elements(form.type());
        double[] numbers = new double[form.count() * form.type().bytes() / elements.width()];
        if (!elements.isReal()) {
            int least = values == Values.POSITIVE ? 1 : elements.isSigned() ? -4 : 0;
            Arrays.setAll(numbers, i -> form.type() == DataType.BOOL ? random.nextInt(2) : random.nextInt(least, 5));
            return Sample.of(form, numbers);
        }
        double bound = values == Values.LARGE ? 1000 : 2;
        double least = values == Values.POSITIVE ? 0.25 : -bound;
        Arrays.setAll(numbers, i -> random.nextDouble(least, bound));
        if (numbers.length > 0 && (values == Values.NAN || values == Values.INFINITE)) {
            // So few that most rows and columns have none, which shows whether one spreads.
            boolean nan = values == Values.NAN;
            numbers[random.nextInt(numbers.length)] = nan ? Double.NaN : Double.POSITIVE_INFINITY;
            numbers[0] = nan ? Double.NaN : Double.NEGATIVE_INFINITY;
        }
        return Sample.of(form, numbers);
    }
}
