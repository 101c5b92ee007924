/* Judges the rounds of a settling flow: how far it is from steady, and how to go on. Only arithmetic. */
#ifndef TF_COURSE_H
#define TF_COURSE_H

/* What a round showed. Powers are in the permeability's units. */
typedef struct {
    double permeability;
    double power;     /* that the flow's rates of change would dissipate in the Darcy model */
    double remainder; /* the share of the last correction that is still called for; negative if it overshot */
} tf_reading;

typedef struct {
    double guess;       /* the Darcy model's permeability */
    tf_reading last;    /* before the first, its power is infinite */
    double last_change; /* of the permeability between the last two rounds, beyond rounding */
    double error;       /* relative, without rounding */
    double round;       /* the steps in the next one */
    double gain;        /* what the next correction is multiplied by */
} tf_course;

tf_course tf_course_start(double guess, double round);

/* `rounding` is the relative change in the permeability that means nothing. */
void tf_course_update(tf_course *course, tf_reading reading, double rounding);

#endif
