/** The colours of rooms and things. */

export const [INK, HOLLOW, NIGHT] = ["#231a33", "#1b1428", "#1b2356"];
export const [PINE, OAK, WALNUT] = ["#dba563", "#b0733f", "#77472c"];
export const [BRASS, STEEL, IRON, STONE] = ["#f4c14f", "#b4bdd3", "#565d7a", "#a9a5bb"];
export const [PAPER, RED, TEAL, BLUE] = ["#fbf1d9", "#d6524b", "#3fa39b", "#5586d1"];
export const [LEAF, MOSS, GLASS, FLAME] = ["#62bd6e", "#35875a", "#b5e6f2", "#ff9440"];
