#include <stdlib.h>
#ifdef TUNING
#define P(n,dflt) ({static double v_;static int s_;if(!s_){s_=1;v_=getenv(#n)?atof(getenv(#n)):dflt;}v_;})
#else
#define P(n,dflt) (dflt)
#endif
