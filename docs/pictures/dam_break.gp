# mote bench surge --json | jq -r '.surge.rows[] | "\(.T) \(.Z)"' > surge.txt
# gnuplot -c dam_break.gp surge.txt EXPERIMENTS.csv > dam_break.svg
# EXPERIMENTS.csv has the columns series, T and Z.
set terminal svg size 680,420 font "sans-serif,13" background "white"
set datafile separator ", "
set xlabel "T"
set ylabel "Z"
set xrange [0:3.5]
set yrange [0.9:4.6]
set key top left reverse Left
set grid
front(name) = strcol(1) eq name ? column(3) : NaN
plot ARG2 using 2:(front("mm1952_table2")) pt 7 ps 0.6 lc "#444444" title "Martin and Moyce, table 2", \
     ARG2 using 2:(front("mm1952_fig3_a1.125in")) pt 6 ps 0.7 lc "#444444" title "Martin and Moyce, a = 1.125 in", \
     ARG2 using 2:(front("mm1952_fig3_a2.25in")) pt 4 ps 0.7 lc "#444444" title "Martin and Moyce, a = 2.25 in", \
     ARG2 using 2:(front("ko1996_experiment")) pt 9 ps 0.7 lc "#c05a00" title "Koshizuka and Oka", \
     ARG1 using ($1 + 0.2):2 with lines lw 2.5 lc "#1767c9" title "mote, shifted by 0.2", \
     ARG1 using 1:2 with lines dt 2 lc "#1767c9" title "mote, unshifted"
